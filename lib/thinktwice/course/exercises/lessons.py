"""The exercises, as the files in cases/ give them.

Each has a `title`, the `variable` in which the notebook keeps the learner's work, a `check` and some `cases`. The check
is a function of answers.py, functions.py or scripted.py, and is called with the work and the fields of each case in
turn. The Chinese of the titles and nudges is in locale/zh/exercises.po.
"""

import copy
import io
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...datafiles import read_toml
from ...errors import ThinkTwiceError
from ...language import t
from . import answers, functions, scripted
from .checking import Marking, Wrong, has_own_code, need, plain

CHECKS = answers.CHECKS | functions.CHECKS | scripted.CHECKS
LESSONS = {path.name[:2]: path for path in sorted(Path(__file__).with_name("cases").glob("[!.]*.toml"))}


@dataclass(frozen=True)
class Exercise:
    name: str  # also the id of its answer cell
    lesson: str
    title: str  # in English
    variable: str
    check: str
    cases: list[dict[str, Any]]


EXERCISES = {
    name: Exercise(name, lesson, **fields)
    for lesson, path in LESSONS.items()
    for name, fields in read_toml(path).items()
}


def judge(exercise: Exercise, work: object) -> Marking:
    """Try a learner's work on every case, and turn whatever happens into a verdict."""
    blanks = [work is ...]
    if isinstance(work, Mapping):
        blanks = [value is ... for value in work.values()]
    if blanks and all(blanks):
        return Marking("untried")
    printed = io.StringIO()
    try:
        need(not any(blanks), t("Part of your answer is still blank. Replace every ... with an answer."))
        if exercise.check not in answers.CHECKS:
            need(callable(work), t("This exercise needs a function. Keep the line that starts with def."))
        with redirect_stdout(printed), redirect_stderr(printed):
            work = plain(work)
            for case in copy.deepcopy(exercise.cases):  # a learner's function may change what it is given
                CHECKS[exercise.check](work, **case)
    except NotImplementedError as error:
        if has_own_code(error):
            return Marking("failed", t("Delete the line `raise NotImplementedError()`. It stops your function."))
        return Marking("untried")
    except Wrong as wrong:
        if output := printed.getvalue()[-500:].strip():
            return Marking("failed", "\n".join([str(wrong), t("Your code last printed:"), output]))
        return Marking("failed", str(wrong))
    except ThinkTwiceError as error:  # the kit's own trouble, such as a sandbox that cannot start
        return Marking("failed", str(error))
    except Exception:  # such as an array where a number belongs
        return Marking("failed", t("Your answer is not in the form that the goal asks for. Read the goal again."))
    return Marking("passed")


def exercises_of(lesson: str | None) -> list[Exercise]:
    return [exercise for exercise in EXERCISES.values() if exercise.lesson == lesson]


def find_exercise(name: str) -> Exercise:
    if name not in EXERCISES:
        raise ThinkTwiceError(
            t(
                "There is no exercise {name}. Use one of {known}, or get the newer version of your notebook.",
                name=repr(name),
                known=", ".join(EXERCISES),
            )
        )
    return EXERCISES[name]
