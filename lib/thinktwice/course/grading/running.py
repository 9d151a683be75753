"""Run a submission's steps in a process of its own. A step that hangs or crashes is left out of the next try."""

import json
import os
import signal
import site
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

import psutil

from ...errors import StoppedError, ThinkTwiceError
from ...settings import write_whole

Action = tuple[str, str]  # ("cell", its code), ("check", an exercise's name) or ("item", a question for an assignment)
Answerer = Callable[[dict[str, Any]], dict[str, Any]]  # sees each line of the log, and may have something to add
Log = dict[int, dict[str, Any]]  # what happened in each step

INHERITED = ("PATH", "PYTHONPATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "LANG", "LD_LIBRARY_PATH")
START_SECONDS, MAX_MEMORY = 120, 2 * 2**30


def run_steps(steps: Sequence[Action], language: str, timeout: float, stop: Event, answer: Answerer | None) -> Log:
    lost: Log = {}
    while True:
        left = [(number, *step) for number, step in enumerate(steps) if number not in lost]
        plan = {"grader": os.getpid(), "language": language, "steps": left}
        with tempfile.TemporaryDirectory(prefix="thinktwice-grade-", ignore_cleanup_errors=True) as scratch:
            Path(scratch, "plan.json").write_text(json.dumps(plan), encoding="utf-8")
            entries, fate = _attempt(Path(scratch), timeout, stop, answer)
        if not entries:
            raise ThinkTwiceError("The process that runs submissions did not start. Run `thinktwice doctor`.")
        last = entries[-1]["step"]
        if last is None or last in lost:
            return {entry["step"]: entry for entry in entries if entry["step"] is not None} | lost
        lost |= {number: {"fate": fate} for number, step in enumerate(steps) if step == steps[last]}


def _attempt(folder: Path, timeout: float, stop: Event, answer: Answerer | None) -> tuple[list[dict[str, Any]], str]:
    """The worker's log, and what ended it: "done", "time", "memory" or "crash"."""
    work = folder / "work"
    work.mkdir()
    (work / ".env").touch()  # so that no .env further up is read
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "THINKTWICE_HOME"), str(work))
    environment |= {"THINKTWICE_MODE": "replay", "PYTHONUTF8": "1", "PYTHONUSERBASE": site.getuserbase()}
    environment["PIP_NO_INDEX"] = "1"  # a stray %pip line must not download into the teacher's install
    command, nowhere = [sys.executable, "-m", f"{__package__}.worker"], subprocess.DEVNULL
    family: set[psutil.Process] = set()
    entries: list[dict[str, Any]] = []
    with (folder / "log.jsonl").open("w+b") as log:
        worker = psutil.Popen(
            command, cwd=work, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
        unread, fate, deadline = b"", "", time.monotonic() + START_SECONDS
        try:
            while not fate:
                if stop.wait(0.05):
                    raise StoppedError("Grading was stopped.")
                ended = worker.poll() is not None
                if news := log.read():
                    *lines, unread = (unread + news).split(b"\n")
                    entries += [_answered(entry, answer, folder) for entry in _parsed(lines)]
                    deadline = time.monotonic() + timeout  # the model's time is not the student's
                memory = 0
                with suppress(psutil.Error):
                    family.update(children := worker.children(recursive=True))
                    memory = sum(process.memory_info().rss for process in (worker, *children))
                ends = {
                    "done": entries[-1:] == [{"step": None}],
                    "crash": ended,
                    "memory": memory > MAX_MEMORY,
                    "time": time.monotonic() > deadline,
                }
                fate = next((name for name, happened in ends.items() if happened), "")
        finally:
            _end(worker, family)
    return entries, fate


def _parsed(lines: list[bytes]) -> list[dict[str, Any]]:
    entries = []
    for line in lines:
        with suppress(ValueError):
            entries.append(json.loads(line))
    return entries


def _answered(entry: dict[str, Any], answer: Answerer | None, folder: Path) -> dict[str, Any]:
    added = answer(entry) if answer else {}
    if "prompt" in entry:  # the worker is waiting for this file
        write_whole(folder / "reply.json", json.dumps(added))
    return entry | added


def _end(worker: psutil.Popen, family: set[psutil.Process]) -> None:
    """End the worker, the rest of its process group, and each child that was seen to leave the group."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(worker.pid, signal.SIGKILL)
    for process in worker, *family:
        with suppress(psutil.Error):
            process.kill()
    worker.wait()
