"""A run's results on disk: one line each, only ever appended, so a kill can tear at most the last line."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import FileError
from ..models.locks import waiting_for

VERSION = 1


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self.entries: dict[str, Any] = {}  # as they were when the file was opened
        self._file, self._lock = file, threading.Lock()
        file.seek(0)
        line = b"\n"
        for line in file:
            with suppress(ValueError, KeyError, TypeError):  # a torn line's item is simply done again
                entry = json.loads(line)
                if entry["version"] > VERSION:
                    raise FileError(f"A newer Think Twice wrote {file.name}. Update, or use another folder.")
                self.entries[entry["key"]] = entry["result"]
        if not line.endswith(b"\n"):
            self._append(b"\n")

    def add(self, key: str, result: dict[str, Any]) -> None:
        line = json.dumps({"version": VERSION, "key": key, "result": result}, default=str)
        self._append(line.encode() + b"\n")

    def _append(self, data: bytes) -> None:
        try:
            with self._lock, open(self._file.name, "ab") as file:  # closed here, so that a failed write fails here
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise FileError(
                f"Cannot write to {self._file.name} ({error.strerror}). Free some disk space or choose another "
                "folder, then run again: finished items are kept."
            ) from None


@contextmanager
def open_journal(folder: Path) -> Iterator[Journal]:
    """One process at a time has a folder's journal. Another waits, then finds the work done."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / "journal.jsonl").absolute().open("a+b")
    except OSError as error:
        raise FileError(f"Cannot keep the run in {folder} ({error.strerror}). Choose another folder.") from None
    with file, waiting_for(folder / "journal.lock", f"Waiting for another run that is using {folder}."):
        yield Journal(file)
