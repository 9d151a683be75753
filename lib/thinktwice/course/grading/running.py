"""Have a marker take a submission's steps. A step that hangs or crashes is left out of the next try."""

import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Thread

import psutil

from ...errors import StoppedError, ThinkTwiceError
from .channel import Broken, Channel
from .isolation import environment
from .trial import Entry, Step, Trial

Log = dict[int, Entry]  # by the number of the step

START_SECONDS, MAX_MEMORY, MAX_PROCESSES = 120.0, 2 * 2**30, 64
MAX_TIMEOUTS = 30  # a whole notebook gets this many times as long as a step, and as long again as its items may take


@dataclass(frozen=True)
class Terms:
    """What every submission of a run is held to."""

    timeout: float  # for one step
    isolated: bool
    language: str | None  # of the messages; with none, that of each notebook
    trial: Trial | None
    stop: Event = field(default_factory=Event)


def run_steps(steps: list[Step], language: str, terms: Terms) -> Log:
    # A check or an item that is never reached has run out of time.
    log: Log = {number: {"fate": "time"} for number, (kind, _) in enumerate(steps) if kind != "cell"}
    settled = set()  # steps that were passed, marked or lost are not taken again
    seconds = terms.timeout * (MAX_TIMEOUTS + sum(kind == "item" for kind, _ in steps))
    while seconds > 0:
        with _start_marker(language, terms) as marker:
            try:
                for number, step in enumerate(steps):
                    if step not in settled:
                        log[number] = entry = marker.take(step, seconds)
                        if "mark" in entry or entry.get("state") == "passed":
                            settled.add(step)
                return log
            except Broken:
                settled.add(step)
                log |= {number: {"fate": marker.fate} for number, other in enumerate(steps) if other == step}
                seconds -= max(marker.spent, terms.timeout)
    return log


class Marker(Thread):
    """The grader's end of a marker. Its thread ends that process, and all below it, when they pass a limit."""

    def __init__(self, process: psutil.Popen, terms: Terms) -> None:
        super().__init__(daemon=True)
        self.process, self.terms = process, terms
        self.channel = Channel(process.stdout, process.stdin)
        self.family = {process}
        self.finished = Event()
        self.fate = "crash"  # unless it passes a limit
        self.spent, self.allowed, self.deadline = 0.0, START_SECONDS, math.inf

    def take(self, step: Step, seconds: float) -> Entry:
        """Take one step. All of them together have this many seconds."""
        self.allowed = min(self.spent + self.terms.timeout, seconds)
        if step[0] == "item" and self.terms.trial:
            return self.terms.trial.examine(step, self.ask)
        return self.ask(step)

    def ask(self, message: object) -> Entry:
        """The clock runs only in here, so the model's time is not the student's."""
        began = time.monotonic()
        self.deadline = began + self.allowed - self.spent
        try:
            return dict(self.channel.ask(message))
        except Broken:
            if self.terms.stop.is_set():
                raise StoppedError("Grading was stopped.") from None
            raise
        finally:
            self.deadline = math.inf
            self.spent += time.monotonic() - began

    def run(self) -> None:
        while not (self.finished.wait(0.05) or self.terms.stop.is_set()):
            if fate := self._passed_limit():
                self.fate = fate
                break
        # End the marker, the rest of its process group, and each child that was seen to leave the group.
        self._children()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        for process in self.family:
            with suppress(psutil.Error):
                process.kill()

    def _passed_limit(self) -> str | None:
        children = self._children()
        if len(children) > MAX_PROCESSES:
            return "processes"
        if sum(map(_memory, [self.process, *children])) > MAX_MEMORY:
            return "memory"
        if time.monotonic() > self.deadline:
            return "time"
        return None

    def _children(self) -> list[psutil.Process]:
        children = []
        with suppress(psutil.Error):
            children = self.process.children(recursive=True)
        self.family.update(children)
        return children


@contextmanager
def _start_marker(language: str, terms: Terms) -> Iterator[Marker]:
    command = [sys.executable, "-c", f"from {__package__}.marker import main; main()"]
    with tempfile.TemporaryDirectory(prefix="thinktwice-grade-", ignore_cleanup_errors=True) as folder:
        Path(folder, ".env").touch()  # so that no .env further up is read
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = psutil.Popen(command, cwd=folder, env=environment(folder), start_new_session=True, **pipes)
        marker = Marker(process, terms)
        marker.start()
        try:
            marker.ask([os.getpid(), language, terms.isolated])
            marker.spent = 0.0  # the time to start is not the student's either
            yield marker
        except Broken:
            raise ThinkTwiceError("The process that runs submissions did not start. Run `thinktwice doctor`.") from None
        finally:
            marker.finished.set()
            marker.join()
            process.communicate()


def _memory(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
