"""The folder that holds learners' texts, and is deleted however the class ends.

A process that is killed cannot clean up, so a janitor does: a process of its own, which waits for the class's to end.
"""

import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout

PREFIX, LOCK = "thinktwice-class-", "class.lock"


@dataclass(frozen=True)
class ClassFolder:
    path: Path
    add_writer: Callable[[int], None]  # the janitor ends this process first, or it could write the texts again


@contextmanager
def class_folder() -> Iterator[ClassFolder]:
    _delete_leftovers()
    path = Path(tempfile.mkdtemp(prefix=PREFIX))
    apart: dict[str, Any] = {"start_new_session": True}  # so that it outlives the terminal
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP}
    command, nowhere = [sys.executable, "-m", __name__, str(path)], subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, bufsize=0, **apart
    ) as janitor:

        def add_writer(pid: int) -> None:
            with suppress(OSError):  # the janitor was killed
                assert janitor.stdin
                janitor.stdin.write(b"%d\n" % pid)

        try:
            with FileLock(path / LOCK):
                (path / "in use").touch()
                yield ClassFolder(path, add_writer)
        finally:
            shutil.rmtree(path, ignore_errors=True)


def _delete_leftovers() -> None:
    """After a power cut, there was no janitor either. A class that is still running holds its lock."""
    for mark in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/in use"):
        with suppress(OSError, Timeout):
            with FileLock(mark.with_name(LOCK), timeout=0):
                pass
            shutil.rmtree(mark.parent, ignore_errors=True)


def clean_up_after(path: Path) -> None:
    """The janitor. Its input names the processes that write to the folder, and closes when the class ends."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # logging out sends this to the class and to the janitor alike
    writers = []
    for line in sys.stdin:
        with suppress(psutil.Error):
            writers.append(psutil.Process(int(line)))
    for writer in writers:
        with suppress(psutil.Error):
            writer.kill()
    psutil.wait_procs(writers, timeout=3)
    shutil.rmtree(path, ignore_errors=True)


if __name__ == "__main__":
    clean_up_after(Path(sys.argv[1]))
