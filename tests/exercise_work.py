"""The course's exercise notebooks, as the tests of checks and of grading use them."""

import linecache
import os
import re
from pathlib import Path

import nbformat
import pytest

import thinktwice as tt
from thinktwice.course import exercises as ex
from thinktwice.course.exercises.lessons import LESSONS, exercises_of, find_exercise
from thinktwice.course.grading.isolation import isolation_obstacle

ROOT = Path(__file__).parents[1]
LESSON_OF = {exercise.name: lesson for lesson in LESSONS for exercise in exercises_of(lesson)}
BUILT_ON = {"pal-solve": "pal-prompt", "find-scene": "ask-target"}

OBSTACLE = isolation_obstacle()
# Where isolation is required, as in CI, these tests fail without it. Elsewhere, the others grade with --no-isolation.
ISOLATED = not OBSTACLE or bool(os.environ.get("REQUIRE_ISOLATION"))
needs_isolation = pytest.mark.skipif(not ISOLATED, reason=f"submissions cannot be isolated: {OBSTACLE}")
GRADE = ["grade"]
if not ISOLATED:
    GRADE.append("--no-isolation")


def notebook(folder, lesson, **sources):
    """A notebook, with the cells of these ids given new code, or deleted if it is None."""
    book = nbformat.read(ROOT / folder / f"{LESSONS[lesson].stem}.ipynb", 4)
    for cell in book.cells:
        cell.source = sources.pop(cell.id.replace("-", "_"), cell.source)
    assert not sources
    book.cells = [cell for cell in book.cells if cell.source is not None]
    return book


def source(folder, name):
    return next(cell.source for cell in notebook(folder, LESSON_OF[name]).cells if cell.id == name)


def changed(name, old, new):
    """The solution, with one mistake put in."""
    code = re.sub(r"(?s)^\w+ = .*?### BEGIN SOLUTION\n", "", source("solutions", name))
    assert old in code
    return code.replace(old, new)


def work(name, code):
    namespace = {"__name__": "__main__", "tt": tt, "ex": ex}
    if name in BUILT_ON:
        exec(source("solutions", BUILT_ON[name]), namespace)
    linecache.cache["<cell>"] = len(code), None, code.splitlines(keepends=True), "<cell>"  # as IPython does
    exec(compile(code, "<cell>", "exec"), namespace)
    return namespace[find_exercise(name).variable]
