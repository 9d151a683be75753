"""The one form of the memory, labels, journals and recordings: JSON Lines, with a version on each line."""

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from .errors import FileError
from .language import t
from .settings import write_whole

Entry = dict[str, Any]
Item = TypeVar("Item")
_one_writer = threading.Lock()


@dataclass(frozen=True)
class Store:
    """Lines of this `version` or an earlier one are read. A later one is refused, so that it is never spoilt."""

    path: Path
    version: int = 1

    def read(self, parse: Callable[[Entry], Item], on_damage: Callable[[str], None] | None = None) -> list[Item]:
        """Every line, parsed. A damaged one is an error, unless there is an `on_damage` to tell of it."""
        try:
            lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        except OSError as error:
            raise FileError(
                t("Cannot read {path} ({cause}). Fix or delete it.", path=self.path, cause=error.strerror)
            ) from None
        items = []
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                if (entry := json.loads(line))["version"] > self.version:
                    raise FileError(t("A newer Think Twice wrote {path}. Update the course.", path=self.path))
                items.append(parse(entry))
            except (ValueError, KeyError, TypeError):
                message = t(
                    "Line {number} of {path} is damaged. Restore the file, or delete that line.",
                    number=number,
                    path=self.path,
                )
                if not on_damage:
                    raise FileError(message) from None
                on_damage(message)
        return items

    def add(self, entry: Entry) -> None:
        """Append a line. A crash can tear only that one, and the next starts on a line of its own."""
        with self._writing(), self.path.open("a+b") as file:
            with _one_writer:
                file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
                start = "" if file.read(1) in (b"", b"\n") else "\n"
                file.write((start + self._line(entry)).encode())
                file.flush()
            os.fsync(file.fileno())  # the slow part, which other writers need not wait for

    def replace(self, entries: Iterable[Entry]) -> None:
        with self._writing(), _one_writer:
            write_whole(self.path, "".join(map(self._line, entries)))

    def _line(self, entry: Entry) -> str:
        """Chinese stays readable. Only half of a surrogate pair is escaped, as UTF-8 cannot hold it."""
        text = json.dumps({"version": self.version, **entry}, ensure_ascii=False, default=str)
        return text.encode("utf-8", "backslashreplace").decode() + "\n"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise FileError(
                t(
                    "Cannot write to {path} ({cause}). Free some disk space or choose another folder, then try again: "
                    "what is already there is kept.",
                    path=self.path,
                    cause=error.strerror,
                )
            ) from None
