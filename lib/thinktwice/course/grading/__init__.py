"""Grade exercise notebooks with the course's own checks."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from ...language import reader_language, set_language, t
from ...measure import Rate
from ...settings import digest
from ..assignments import Mark
from ..exercises.checking import Marking
from ..exercises.lessons import LESSONS, exercises_of
from ..exercises.saved import STATES
from .isolation import require_isolation
from .journal import Journal
from .reading import Work, asks_check, defines, read_work
from .running import Action, Log, Terms, run_steps
from .submissions import Submission
from .trial import Trial

TIMEOUT = 20.0
COURSE_FOLDERS = ("exercises", "notebooks", "zh")  # no student is called so


@dataclass(frozen=True)
class Grade:
    file: str
    student: str
    lesson: str | None
    language: str
    verdicts: dict[str, Marking]  # by exercise; each is worth one point
    notes: tuple[str, ...]
    unseen: Rate | None = None  # an assignment's successes with a real model

    @property
    def score(self) -> int:
        return sum(verdict.state == "passed" for verdict in self.verdicts.values())

    @property
    def max_score(self) -> int:
        return len(self.verdicts)

    @property
    def untouched(self) -> bool:
        return not self.notes and all(verdict.state == "untried" for verdict in self.verdicts.values())


def grade(
    submissions: Sequence[Submission],
    timeout: float = TIMEOUT,
    language: str | None = None,
    trial: Trial | None = None,
    journal: Journal | None = None,
    isolated: bool = True,
) -> Generator[Grade, None, None]:
    """Each submission's grade, in order. Its messages are in its notebook's language, unless one is given."""
    if isolated:
        require_isolation()
    works = [read_work(submission.data or b"", submission.name) for submission in submissions]
    plans = [_steps(work) + (trial.steps(work.lesson) if trial else []) for work in works]
    terms = Terms(timeout, isolated, Event())

    def run(submission: Submission, work: Work, steps: list[Action]) -> Log:
        def afresh() -> list[Any]:
            answer = trial.examiner(work.lesson, steps) if trial else None
            return list(run_steps(steps, language or work.language, terms, answer).items())

        if not steps:
            return {}
        if not journal:
            return dict(afresh())
        return dict(journal.once(f"notebook {digest(submission.name, steps)}", afresh))

    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        logs = pool.map(run, submissions, works, plans)
        for submission, work, steps, log in zip(submissions, works, plans, logs, strict=True):
            with speaking(language or work.language):
                result = _mark(submission, work, steps, log)
            yield result
    finally:
        terms.stop.set()
        pool.shutdown(cancel_futures=True)


def without_spares(grades: Sequence[Grade]) -> list[Grade]:
    """Leave out an untouched notebook if its student handed in that lesson twice, as a folder with zh/ does."""
    worked = Counter((one.student, one.language) for one in grades if not one.untouched)
    kept: dict[str, Grade] = {}
    for one in sorted(grades, key=lambda one: (one.untouched, -worked[one.student, one.language])):
        if one.untouched and any((one.student, one.lesson) == (k.student, k.lesson) for k in kept.values()):
            warnings.warn(f"{one.file!r} was left out. It is an untouched second copy.", stacklevel=1)
        else:
            kept[one.file] = one
    return [one for one in grades if one.file in kept]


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
    verdicts = {exercise.name: Marking("untried") for exercise in (exercises_of(work.lesson) if work.lesson else [])}
    fates = {
        "time": t("It ran for too long."),
        "memory": t("It used too much memory."),
        "processes": t("It started too many processes."),
        "crash": t("It crashed Python."),
    }
    notes, cell = [], 0
    marks: list[Mark] = []
    if submission.data is None:
        notes.append(t("This file is broken, locked or too large. Hand in the notebook again."))
    elif work.damaged:
        notes.append(t("This file is damaged. Code cells that could be read: {count}.", count=len(work.cells)))
    elif not work.lesson:
        notes.append(t("This notebook holds none of the course's exercises. Hand in the exercise notebook."))
    for exercise in exercises_of(work.lesson) if work.lesson else []:
        if defines(work.prose, exercise.variable) and not defines("\n".join(work.cells), exercise.variable):
            message = t("This answer is in a Markdown or raw cell, so it did not run. Change the cell's type to Code.")
            verdicts[exercise.name] = Marking("failed", message)
            notes.append(f"{exercise.title}: {message}")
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
        elif kind == "item":
            marks.append(entry.get("mark", False))
            if cause := fate or entry.get("error"):
                notes.append(t("Your method did not finish an unseen item. {cause}", cause=cause))
        elif fate or "state" in entry:
            verdict = Marking("failed", fate) if fate else Marking(entry["state"], entry["message"])
            verdicts[text] = max(verdict, verdicts[text], key=lambda v: STATES.index(v.state))
    student, unseen = _student(submission), Rate.of(marks) if marks else None
    return Grade(
        submission.file, student, work.lesson, reader_language(), verdicts, tuple(dict.fromkeys(notes)), unseen
    )


def _student(submission: Submission) -> str:
    """The path without the course's own names. If nothing is left, the name of the nearest other folder."""
    lessons = "|".join(stem for stem, _ in LESSONS.values())
    rest = re.sub(rf"(?i){lessons}|\.(ipynb|zip)(\.\w+)?$", "", submission.name)
    parts = [word for part in rest.split("/") if (word := part.strip(" _-.")) and word not in COURSE_FOLDERS]
    folders = (folder.name for folder in Path(os.path.abspath(submission.file)).parents)
    return "/".join(parts) or next(name for name in folders if name not in COURSE_FOLDERS)
