"""Have a marker run a submission's steps. A step that hangs or crashes is left out of the next try."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread
from typing import Any

import psutil

from ...errors import StoppedError, ThinkTwiceError
from .channel import Broken, Channel
from .isolation import environment

Action = tuple[str, str]  # ("cell", its code), ("check", an exercise's name) or ("item", a question for an assignment)
Entry = dict[str, Any]  # a line of the marker's log
Answerer = Callable[[Entry], Entry]  # sees each line of the log, and may have something to add
Log = dict[int, Entry]  # what happened in each step

START_SECONDS, MAX_MEMORY, MAX_PROCESSES = 120, 2 * 2**30, 64
MAX_TIMEOUTS = 30  # a whole notebook gets this many times as long as a step, and as long again as its items may take


@dataclass(frozen=True)
class Terms:
    """What every submission of a run is held to."""

    timeout: float
    isolated: bool
    stop: Event


def run_steps(steps: Sequence[Action], language: str, terms: Terms, answer: Answerer | None) -> Log:
    log: Log = {}
    lost: Log = {}
    seconds = terms.timeout * (MAX_TIMEOUTS + sum(kind == "item" for kind, _ in steps))
    while seconds > 0:
        marked = {number for number, entry in log.items() if "mark" in entry}  # these would cost calls again
        left = [(number, *step) for number, step in enumerate(steps) if number not in lost and number not in marked]
        plan = {"grader": os.getpid(), "language": language, "isolated": terms.isolated, "steps": left}
        with _marker(terms, seconds) as (channel, watch):
            found, last = _follow(channel, plan, watch, answer)
        if terms.stop.is_set() and last is not None:
            raise StoppedError("Grading was stopped.")
        if last is None:
            return log | found | lost
        if not found:
            raise ThinkTwiceError("The process that runs submissions did not start. Run `thinktwice doctor`.")
        log |= found
        lost |= {number: {"fate": watch.fate} for number, step in enumerate(steps) if step == steps[last]}
        seconds -= max(watch.spent, terms.timeout)
    unreached = {number: {"fate": "time"} for number, (kind, _) in enumerate(steps) if kind != "cell"}
    return unreached | log | lost


def _follow(marker: Channel, plan: Entry, watch: "Watch", answer: Answerer | None) -> tuple[Log, int | None]:
    """The marker's log, and the step that it did not finish. That is None if it finished them all."""
    log: Log = {}
    step = -1
    with suppress(Broken):
        marker.send(plan)
        while (entry := marker.receive())["step"] is not None:
            if entry["step"] != step:
                step = entry["step"]
                watch.next_step()
            added = {}
            if answer:
                with watch.paused():  # the model's time is not the student's
                    added = answer(entry)
            if "prompt" in entry:
                marker.send(added)
            else:
                log[step] = entry | added
        return log, None
    return log, step


class Watch(Thread):
    """Ends a marker, and all below it, when they pass a limit. It goes on while the grader waits for a model."""

    def __init__(self, marker: psutil.Popen, terms: Terms, seconds: float) -> None:
        super().__init__(daemon=True)
        self.marker, self.terms, self.seconds = marker, terms, seconds
        self.family: set[psutil.Process] = set()
        self.finished = Event()
        self.fate = "crash"  # unless it is this watch that ends them
        self.spent, self.step_began = 0.0, 0.0
        self.started, self.waiting = False, False

    def next_step(self) -> None:
        self.started, self.step_began = True, self.spent

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.waiting = True
        try:
            yield
        finally:
            self.waiting = False

    def run(self) -> None:
        began = before = time.monotonic()
        while not (self.finished.wait(0.05) or self.terms.stop.is_set()):
            now = time.monotonic()
            if self.started and not self.waiting:
                self.spent += now - before
            before = now
            if fate := self._passed_limit(now - began):
                self.fate = fate
                break
        self._end()

    def _passed_limit(self, age: float) -> str | None:
        children = self._children()
        if len(children) > MAX_PROCESSES:
            return "processes"
        if sum(map(_memory, [self.marker, *children])) > MAX_MEMORY:
            return "memory"
        if self.spent - self.step_began > self.terms.timeout or self.spent > self.seconds:
            return "time"
        if not self.started and age > START_SECONDS:
            return "time"
        return None

    def _children(self) -> list[psutil.Process]:
        children = []
        with suppress(psutil.Error):
            children = self.marker.children(recursive=True)
        self.family.update(children)
        return children

    def _end(self) -> None:
        """End the marker, the rest of its process group, and each child that was seen to leave the group."""
        self._children()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.marker.pid, signal.SIGKILL)
        for process in self.marker, *self.family:
            with suppress(psutil.Error):
                process.kill()


@contextmanager
def _marker(terms: Terms, seconds: float) -> Iterator[tuple[Channel, Watch]]:
    command = [sys.executable, "-c", f"from {__package__}.marker import main; main()"]
    with tempfile.TemporaryDirectory(prefix="thinktwice-grade-", ignore_cleanup_errors=True) as folder:
        Path(folder, ".env").touch()  # so that no .env further up is read
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        marker = psutil.Popen(command, cwd=folder, env=environment(folder), start_new_session=True, **pipes)
        watch = Watch(marker, terms, seconds)
        watch.start()
        try:
            yield Channel(marker.stdout, marker.stdin), watch
        finally:
            watch.finished.set()
            watch.join()
            marker.wait()
            marker.stdout.close()
            with suppress(OSError):  # something was left unsent
                marker.stdin.close()


def _memory(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
