"""What an unfinished run has done so far. The same command finds it again, and goes on from there."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...store import Store


class Journal:
    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        lines = self.store.read(lambda entry: (entry["key"], entry["result"]), self._skip)
        self.results: dict[str, Any] = dict(lines)

    def once(self, key: str, work: Callable[[], Any]) -> Any:
        """The result kept under this key. If there is none, do the work and keep that."""
        if key not in self.results:
            result = work()
            self.store.add({"key": key, "result": result})
            self.results[key] = result
        return self.results[key]

    def count(self, prefix: str) -> int:
        return sum(key.startswith(prefix) for key in list(self.results))

    def finish(self) -> None:
        self.store.path.unlink(missing_ok=True)

    def _skip(self, message: str) -> None:
        warnings.warn(f"A line of {self.store.path} is damaged, so that work is done again.", stacklevel=1)
