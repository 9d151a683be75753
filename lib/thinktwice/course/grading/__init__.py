"""Grade exercise notebooks with the course's own checks."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from ...language import reader_language, set_language, t
from ..exercises.checking import Verdict
from ..exercises.lessons import LESSONS, exercises_of
from ..exercises.saved import STATES
from .reading import Work, asks_check, read_work
from .running import Action, Log, run_steps
from .submissions import Submission

TIMEOUT = 20.0


@dataclass(frozen=True)
class Grade:
    file: str
    student: str
    lesson: str | None
    language: str
    verdicts: dict[str, Verdict]  # by exercise; each is worth one point
    notes: tuple[str, ...]

    @property
    def score(self) -> int:
        return sum(verdict.state == "passed" for verdict in self.verdicts.values())

    @property
    def max_score(self) -> int:
        return len(self.verdicts)


def grade(submissions: Sequence[Submission], timeout: float = TIMEOUT, language: str | None = None) -> Iterator[Grade]:
    """Each submission's grade, in order. Its messages are in its notebook's language, unless one is given."""
    works = [read_work(submission.data or b"", submission.name) for submission in submissions]
    plans, stop = [_steps(work) for work in works], Event()

    def run(work: Work, steps: list[Action]) -> Log:
        return run_steps(steps, language or work.language, timeout, stop) if steps else {}

    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        for submission, work, steps, log in zip(submissions, works, plans, pool.map(run, works, plans), strict=True):
            with speaking(language or work.language):
                result = _mark(submission, work, steps, log)
            yield result
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = reader_language()
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def _steps(work: Work) -> list[Action]:
    """Each answer is checked where the notebook checks it, and again at the end. The better result counts."""
    if not (work.lesson and work.cells):
        return []
    checks = [("check", exercise.name) for exercise in exercises_of(work.lesson)]
    steps: list[Action] = []
    for code in work.cells:
        steps += [("cell", code), *(check for check in checks if asks_check(code, check[1]))]
    return steps + checks


def _mark(submission: Submission, work: Work, steps: list[Action], log: Log) -> Grade:
    verdicts = {exercise.name: Verdict("untried") for exercise in (exercises_of(work.lesson) if work.lesson else [])}
    fates = {
        "time": t("It ran for too long."),
        "memory": t("It used too much memory."),
        "crash": t("It crashed Python."),
    }
    notes, cell = [], 0
    if submission.data is None:
        notes.append(t("This file is broken, locked or too large. Hand in the notebook again."))
    elif work.damaged:
        notes.append(t("This file is damaged. Code cells that could be read: {count}.", count=len(work.cells)))
    elif not work.lesson:
        notes.append(t("This notebook holds none of the course's exercises. Hand in the exercise notebook."))
    for number, (kind, text) in enumerate(steps):
        entry = log.get(number, {})
        fate = fates.get(entry.get("fate", ""))
        if kind == "cell":
            cell += 1
            if cause := fate or entry.get("error"):
                start = text.strip().partition("\n")[0][:60]
                notes.append(
                    t("Code cell {cell} ({start}) did not finish. {cause}", cell=cell, start=start, cause=cause)
                )
        elif fate or "state" in entry:
            verdict = Verdict("failed", fate) if fate else Verdict(entry["state"], entry["message"])
            verdicts[text] = max(verdict, verdicts[text], key=lambda v: STATES.index(v.state))
    return Grade(submission.file, _student(submission), work.lesson, reader_language(), verdicts, tuple(notes))


def _student(submission: Submission) -> str:
    """The path without the lesson's own name. If nothing is left, the name of the folder."""
    lessons = "|".join(stem for stem, _ in LESSONS.values())
    rest = re.sub(rf"(?i){lessons}|\.(ipynb|zip)(\.\w+)?$", "", submission.name)
    parts = [word for part in rest.split("/") if (word := part.strip(" _-."))]
    return "/".join(parts) or Path(submission.file).absolute().parent.name
