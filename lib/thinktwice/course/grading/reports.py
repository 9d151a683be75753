"""The gradebook, the exercises that were missed most, and each student's feedback."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import printable
from ...language import t
from ...settings import write_whole
from ...views.charts import figure
from ...views.files import as_csv, as_page
from ...views.parts import card, join, prose, small, tag
from ..exercises.cards import verdict_card
from ..exercises.lessons import LESSONS, exercises_of
from . import Grade, speaking


def write_reports(grades: Sequence[Grade], folder: Path) -> list[str]:
    """Write gradebook.csv, missed.csv and feedback/. Returns the name of each grade's feedback file."""
    width = max(grade.max_score for grade in grades)
    header = ["student", "lesson", "score", "max_score", *(f"exercise {n + 1}" for n in range(width))]
    header += ["notes", "file", "feedback"]
    if any(grade.unseen for grade in grades):
        header += ["unseen right", "unseen scored", "unseen unscored"]
    pages, rows = [], []
    for number, grade in enumerate(grades, 1):
        student = re.sub(r"\W+", "_", grade.student)[:50]
        page = f"feedback/{number:03}_{student}_{grade.lesson or 'unknown'}.html"
        write_whole(folder / page, feedback(grade))
        pages.append(page)
        row = [printable(grade.student), _lesson_name(grade.lesson), grade.score, grade.max_score]
        row += [int(verdict.state == "passed") for verdict in grade.verdicts.values()]
        row += [""] * (width - grade.max_score)
        row += [printable(" ".join(grade.notes)), printable(grade.file), page]
        if rate := grade.unseen:
            row += [rate.hits, rate.n, sum(rate.unscored.values())]
        rows.append(row)
    write_whole(folder / "gradebook.csv", as_csv([header, *rows]))
    header = ["lesson", "exercise", "missed", "wrong", "not attempted", "submissions"]
    write_whole(folder / "missed.csv", as_csv([header, *most_missed(grades)]))
    return pages


def most_missed(grades: Sequence[Grade]) -> list[tuple[str, str, int, int, int, int]]:
    """For each exercise: lesson, title, missed, wrong, not attempted, submissions. The largest share missed first.

    A notebook in which nothing was attempted is left out: its lesson may not have been set yet.
    """
    rows = []
    for lesson in LESSONS:
        attempts = [grade.verdicts for grade in grades if grade.lesson == lesson and grade.attempted]
        if not attempts:
            continue
        for name, title in _titles(lesson).items():
            states = [verdicts[name].state for verdicts in attempts]
            wrong, untried = states.count("failed"), states.count("untried")
            rows.append((_lesson_name(lesson), title, wrong + untried, wrong, untried, len(states)))
    return sorted(rows, key=lambda row: -row[2] / row[5])


def feedback(grade: Grade) -> str:
    with speaking(grade.language):
        heading = t("Feedback for {student}", student=grade.student)
        parts: list[object] = [tag("h1", heading), small(grade.file)]
        if grade.lesson:
            score = t(
                "Lesson {lesson}: {passed} of {total} passed",
                lesson=grade.lesson,
                passed=grade.score,
                total=grade.max_score,
            )
            parts.append(tag("h2", score))
            parts += [verdict_card(title, grade.verdicts[name]) for name, title in _titles(grade.lesson).items()]
        if grade.unseen:
            parts.append(card(prose(t("On unseen items: {rate}", rate=figure(grade.unseen)))))
        parts += [card(prose(note), hue="warn") for note in grade.notes]
    return printable(as_page(heading, join(*parts), grade.language))


def _titles(lesson: str) -> dict[str, str]:
    return {exercise.name: f"{n}. {t(exercise.title)}" for n, exercise in enumerate(exercises_of(lesson), 1)}


def _lesson_name(lesson: str | None) -> str:
    return f"lesson {lesson}" if lesson else ""  # Excel would turn a bare 01 into 1
