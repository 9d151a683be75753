"""Copies of the course: a learner's own, which can be updated and reset, and one to hand to students."""

import hashlib
import json
import posixpath
import re
import shutil
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

from ..errors import ThinkTwiceError
from ..settings import lessons_folder, write_whole
from .exercises.build import write_exercise
from .record import read_notebook

VERSION = 1
LEDGER = ".thinktwice-copy.json"  # what each file held when it was copied, to tell a learner's changes from ours
FOR_LEARNERS = ("notebooks", "exercises", "solutions", "extras", "docs")
FOR_STUDENTS = (
    *("notebooks", "extras", "lib", "docs", "deploy", "start.py", "conftest.py"),
    *("pyproject.toml", "requirements.txt", "LICENSE", "README.md", "README.zh.md", "CHANGELOG.md"),
)
TEACHER_ONLY = {"docs/teaching.md", "docs/lesson-plans.md", "docs/zh/teaching.md"}  # they answer discussion questions
NOT_FOR_STUDENTS = ("solutions", "tests", "translations", "benchmarks")
NEVER_COPIED = ("__pycache__", "my-work")


def update_copy(folder: Path, reset: bool = False) -> list[str]:
    """Make or update a learner's copy, and return a line about each changed file that was spared.

    A file that the learner changed stays, and a newer version goes beside it. With `reset`, the
    learner's version moves to my-work/ and the course's takes its place.
    """
    root, ledger, notes = lessons_folder().parent, _read_ledger(folder), []
    if folder.resolve() == root.resolve():
        if reset:
            raise ThinkTwiceError("This is the course itself. To start afresh, make a copy: thinktwice lab FOLDER")
        return []
    attic = _unused(folder / "my-work" / time.strftime("%Y-%m-%d %H.%M.%S"))
    for name in _files(root, *FOR_LEARNERS):
        target, ours = folder / name, _digest(root / name)
        theirs = _digest(target) if target.exists() else None
        if theirs not in (None, ours, ledger.get(name)):
            if reset:
                (attic / name).parent.mkdir(parents=True, exist_ok=True)
                notes.append(f"Your {name} is now {target.rename(attic / name)}")
            elif ledger.get(name) == ours:
                continue
            else:
                target = _unused(target.with_stem(f"{target.stem} (new)"))
                notes.append(f"You changed {name}, so its new version is beside it as {target.name}")
        if theirs != ours:
            _copy(root / name, target)
        ledger[name] = ours
    write_whole(folder / LEDGER, json.dumps({"version": VERSION, "files": ledger}, indent=1))
    return notes


def student_copy(folder: Path) -> None:
    """The whole kit without solutions, teacher's notes, tests or keys.

    The exercises are made afresh from the solutions, because a teacher may have saved answers in exercises/.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ThinkTwiceError(f"{folder} is not an empty folder, and nothing is overwritten. Name a new one.")
    root = lessons_folder().parent
    exercises = {
        name.replace("solutions", "exercises", 1): read_notebook(root / name)
        for name in _files(root, "solutions")
        if name.endswith(".ipynb")
    }
    if not exercises:
        raise ThinkTwiceError(f"There are no solutions in {root} to make exercises from. Use the whole course.")
    for name in sorted(_files(root, "exercises") - exercises.keys()):
        warnings.warn(f"{name} was left out, as it may hold answers. If it has none, copy it by hand.", stacklevel=1)
    for name in set(_files(root, *FOR_STUDENTS)) - TEACHER_ONLY:
        if name.endswith(".md") and not name.startswith("notebooks/"):
            write_whole(folder / name, _without_teachers_links(name, (root / name).read_text(encoding="utf-8")))
        else:
            _copy(root / name, folder / name)
    for name, solution in exercises.items():
        write_exercise(solution, folder / name)


def _without_teachers_links(page: str, text: str) -> str:
    def link(found: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), found[2]))
        return found[1] if target in TEACHER_ONLY or target.partition("/")[0] in NOT_FOR_STUDENTS else found[0]

    return re.sub(r"\[([^\]]*)\]\(([^)#]+)[^)]*\)", link, text)


def _files(root: Path, *parts: str) -> Iterator[str]:
    for part in parts:
        for path in [root / part, *sorted((root / part).rglob("*"))]:
            name = path.relative_to(root)
            if path.is_file() and not any(step.startswith(".") or step in NEVER_COPIED for step in name.parts):
                yield name.as_posix()


def _read_ledger(folder: Path) -> dict[str, str]:
    """With no ledger, every file that differs from ours counts as the learner's, which is the safe side."""
    try:
        return dict(json.loads((folder / LEDGER).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def _unused(path: Path) -> Path:
    while path.exists():
        path = path.with_stem(f"{path.stem}+")
    return path
