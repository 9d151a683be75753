"""A server's model can change, so each measurement of it starts from nothing. Only an unfinished one goes on."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..models import Model
from ..settings import digest, mode, write_whole


class Sitting:
    """One go at some work, however often it is stopped. While it is unfinished, a file in `folder` holds its `id`.

    Replies and results are kept under that id. Models with fixed weights need none, and their id is "".
    """

    def __init__(self, folder: Path, work: object, models: Sequence[Model]) -> None:
        servers = [(model.name, model.address, (model.mode or mode()) == "replay") for model in models]
        self.path = folder / f"unfinished-{digest(work, servers)[:16]}.txt"
        self.id, self.last_try = "", False
        if all(model.fixed for model in models):
            return
        with suppress(OSError, ValueError):
            self.id, _, note = self.path.read_text(encoding="utf-8").partition(" ")
            self.last_try = note == "last try"
        if not self.id:
            self.id = os.urandom(8).hex()
            self._write(self.id)

    def reach_end(self, failed_calls: bool) -> None:
        """Every item has been tried. Failed calls get one more try only, or one bad item would keep the rest stale."""
        if not self.id:
            return
        if failed_calls and not self.last_try:
            self._write(f"{self.id} last try")
        else:
            with suppress(FileNotFoundError, NotADirectoryError):
                self.path.unlink()

    def _write(self, text: str) -> None:
        with suppress(OSError):  # the measurement is still right, though it cannot be resumed
            write_whole(self.path, text)
