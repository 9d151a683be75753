"""What an unfinished run has done so far. The same command finds it again, and goes on from there."""

import warnings
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

from ...store import Store


class Journal:
    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        warning = f"A line of {path} is damaged, so that work is done again."
        lines = self.store.read(itemgetter("key", "result"), lambda _: warnings.warn(warning, stacklevel=1))
        self.results: dict[str, Any] = dict(lines)

    def once(self, key: str, work: Callable[[], Any]) -> Any:
        """The result kept under this key. If there is none, do the work and keep that."""
        if key not in self.results:
            result = work()
            self.store.add({"key": key, "result": result})
            self.results[key] = result
        return self.results[key]

    def progress(self) -> str:
        if finished := sum(key.startswith("notebook") for key in list(self.results)):
            return f"Finished notebooks kept in {self.store.path.parent}: {finished}."
        return "No notebook was finished."
