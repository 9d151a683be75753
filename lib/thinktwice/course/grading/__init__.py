"""Grade exercise notebooks with the course's own checks."""

import os
import warnings
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from ...language import reader_language, set_language, t
from ...measure import Rate
from ...settings import digest
from ..exercises.checking import Marking
from ..exercises.lessons import exercises_of
from ..exercises.saved import STATES
from .journal import Journal
from .platforms import guess_owner
from .reading import Work, asks_check, defines, unknown_checks
from .running import Log, Terms, run_steps
from .submissions import Submission
from .trial import Step, Trial


@dataclass(frozen=True)
class Grade:
    file: str
    student: str
    lesson: str | None
    language: str
    verdicts: dict[str, Marking]  # by exercise; each is worth one point
    notes: tuple[str, ...]
    unseen: Rate | None  # an assignment's successes with a real model
    attempt: str  # these two tell which of a student's copies is the later
    upload: int

    @property
    def score(self) -> int:
        return sum(verdict.state == "passed" for verdict in self.verdicts.values())

    @property
    def max_score(self) -> int:
        return len(self.verdicts)

    @property
    def attempted(self) -> bool:
        return any(verdict.state != "untried" for verdict in self.verdicts.values())

    @property
    def untouched(self) -> bool:
        return not (self.notes or self.attempted)


def grade(submissions: Sequence[Submission], terms: Terms, journal: Journal) -> Generator[Grade, None, None]:
    """Each student's grade, in order. A notebook whose log is in the journal is not run again."""

    def run(submission: Submission) -> tuple[str, list[Step], Log]:
        language, steps = terms.language or submission.work.language, _steps(submission.work, terms.trial)
        if not steps:
            return language, [], {}
        key = f"notebook {digest(submission.name, steps)}"
        return language, steps, dict(journal.once(key, lambda: list(run_steps(steps, language, terms).items())))

    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        for submission, (language, steps, log) in zip(submissions, pool.map(run, submissions), strict=True):
            with speaking(language):
                grades = _mark(submission, steps, log)
            yield from grades
    finally:
        terms.stop.set()
        pool.shutdown(cancel_futures=True)


def without_spares(grades: Sequence[Grade]) -> list[Grade]:
    """Of a student's copies of one lesson, leave out the earlier ones, and an untouched one such as that in zh/."""
    worked = Counter((one.student, one.language) for one in grades if not one.untouched)

    def rank(one: Grade) -> tuple[str, bool, int]:
        return one.attempt, not one.untouched, one.upload

    kept = []
    for one in grades:
        copies = [
            other for other in grades if one.lesson and (other.student, other.lesson) == (one.student, one.lesson)
        ]
        best = max(copies, key=lambda other: (rank(other), worked[other.student, other.language]), default=one)
        if one is not best and one.untouched:
            warnings.warn(f"{one.file!r} was left out. It is an untouched second copy.", stacklevel=1)
        elif rank(one) < rank(best):
            warnings.warn(f"{one.file!r} was left out. The later {best.file!r} counts.", stacklevel=1)
        else:
            kept.append(one)
    return kept


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = reader_language()
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def _steps(work: Work, trial: Trial | None) -> list[Step]:
    """Each answer is checked where the notebook checks it, and again at the end. The better result counts."""
    if not work.lesson:
        return []
    names, steps = [exercise.name for exercise in exercises_of(work.lesson)], []
    for code in work.cells:
        steps.append(("cell", code))
        steps += [("check", name) for name in names if asks_check(code, name)]
    if work.cells:
        steps += [("check", name) for name in names]
    if trial:
        steps += trial.steps(work.lesson)
    return steps


def _mark(submission: Submission, steps: list[Step], log: Log) -> list[Grade]:
    """A grade for each student who handed this in."""
    work, notes = submission.work, _notes_on_file(submission)
    verdicts, marks, cell = {}, [], 0
    for exercise in exercises_of(work.lesson):
        verdicts[exercise.name] = Marking("untried")
        if defines(work.prose, exercise.variable) and not defines(work.code, exercise.variable):
            message = t("This answer is in a Markdown or raw cell, so it did not run. Change the cell's type to Code.")
            verdicts[exercise.name] = Marking("failed", message)
            notes.append(f"{t(exercise.title)}: {message}")
    fates = {
        "time": t("It ran for too long."),
        "memory": t("It used too much memory."),
        "processes": t("It started too many processes."),
        "crash": t("It crashed Python."),
    }
    for number, (kind, text) in enumerate(steps):
        entry = log.get(number, {})
        cause = fates.get(entry.get("fate", "")) or entry.get("error")
        if kind == "cell":
            cell += 1
            if cause:
                start = text.strip().partition("\n")[0][:60]
                notes.append(
                    t("Code cell {cell} ({start}) did not finish. {cause}", cell=cell, start=start, cause=cause)
                )
        elif kind == "item":
            marks.append(entry.get("mark", False))
            if cause:
                notes.append(t("Your method did not finish an unseen item. {cause}", cause=cause))
        elif cause or "state" in entry:
            verdict = Marking("failed", cause) if cause else Marking(entry["state"], entry["message"])
            verdicts[text] = max(verdict, verdicts[text], key=lambda v: STATES.index(v.state))
    owner = submission.owner or guess_owner(submission.file, submission.name)
    once, unseen = tuple(dict.fromkeys(notes)), Rate.of(marks) if marks else None
    return [
        Grade(
            submission.file,
            student,
            work.lesson,
            reader_language(),
            verdicts,
            once,
            unseen,
            owner.attempt,
            owner.upload,
        )
        for student in owner.students
    ]


def _notes_on_file(submission: Submission) -> list[str]:
    work = submission.work
    if not submission.is_work:
        return [t("No notebook was handed in. Hand in the exercise notebook.")]
    if submission.data is None:
        return [t("This file is broken, locked or too large. Hand in the notebook again.")]
    if work.damaged:
        return [t("This file is damaged. Code cells that could be read: {count}.", count=len(work.cells))]
    if unknown := ", ".join(unknown_checks(work.code)):
        return [t("This notebook is from another release. These exercises were not marked: {names}.", names=unknown)]
    if not work.lesson:
        return [t("This notebook holds none of the course's exercises. Hand in the exercise notebook.")]
    return []
