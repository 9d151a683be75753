"""Whose a file is: from the name that a teaching platform gave it in its download, or else from its path.

Gradescope   submission_501/a.ipynb, and the names in submission_metadata.yml beside that folder
Moodle       Ann Lee_77_assignsubmission_file/a.ipynb, or with _ in place of the slash
Blackboard   Homework 1_alee_attempt_2026-03-01-09-30-00_a.ipynb
Canvas       leeann_LATE_4021_98765_a.ipynb, with her number and then the file's
"""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from ..exercises.lessons import LESSONS

COURSE_FOLDERS = ("exercises", "notebooks", "zh")  # no student is called so
ROSTER = "submission_metadata.yml"
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
BLACKBOARD = re.compile(r"(?P<owner>.+?)_(?:attempt|尝试)_(?P<time>\d{4}(?:-\d\d){5})")
CANVAS = re.compile(
    r"(?P<name>[\w-]*?)_?(?:LATE_)?(?P<id>anon_[^_]+|(?<=_)[1-9]\d*)_(?:(?P<file>[1-9]\d\d+)_|(?:text|link)\.html$)"
)


@dataclass(frozen=True)
class Owner:
    students: tuple[str, ...]  # more than one for a group's work
    attempt: str = ""  # its time, which sorts
    upload: int = 0  # a later upload has a higher number


Roster = dict[str, Owner]  # by folder


def find_owners(paths: Mapping[str, str], roster: Roster) -> dict[str, Owner]:
    """The owner of each file that a platform named. `paths` gives each file's full path, by its name.

    Folders are read from the outside in, so that no student can take another's place by naming a file.
    """
    folders = defaultdict(set)
    for name in paths:
        for folder, entry in _steps(name):
            folders[folder].add(entry)
    owners = {}
    for name, path in paths.items():
        for folder, entry in _steps(name):
            owner = roster.get(folder + entry) or _moodle(entry)
            if owner := owner or _blackboard(entry, folders[folder]) or _canvas(entry, folders[folder], path):
                owners[name] = owner
                break
    return owners


def guess_owner(file: str, name: str) -> Owner:
    """The path without the course's own names. If nothing is left, the name of the nearest other folder."""
    lessons = "|".join(path.stem for path in LESSONS.values())
    rest = re.sub(rf"(?i){lessons}|\.(ipynb|zip)(\.\w+)?$", "", name)
    parts = [word for part in rest.split("/") if (word := part.strip(" _-.")) and word not in COURSE_FOLDERS]
    folders = (folder.name for folder in Path(os.path.abspath(file)).parents if folder.name not in COURSE_FOLDERS)
    return Owner(("/".join(parts) or next(folders),))


def is_roster(name: str) -> bool:
    return name.rpartition("/")[2] == ROSTER


def read_roster(name: str, data: bytes | None) -> Roster:
    """Gradescope's list of who handed in each folder. BaseLoader reads every value as text, and builds no objects."""
    roster = {}
    try:
        for folder, entry in yaml.load(data or b"", yaml.BaseLoader).items():
            students = []
            for person in entry[":submitters"]:
                students.append(_label(person.get(":name"), person.get(":sid") or person.get(":email") or folder))
            roster[name.removesuffix(ROSTER) + folder] = Owner(tuple(students) or (folder,))
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, RecursionError):
        warnings.warn(f"{name!r} cannot be read, so folders stand for its students. Download it again.", stacklevel=1)
        return {}
    return roster


def _steps(name: str) -> list[tuple[str, str]]:
    """Each part of a path, with the folder that it is in."""
    return [(name[: part.start()], part[0]) for part in re.finditer("[^/]+", name)]


def _moodle(entry: str) -> Owner | None:
    if found := MOODLE.match(entry):
        return Owner((_label(found["name"], found["id"]),))
    return None


def _blackboard(entry: str, neighbours: set[str]) -> Owner | None:
    """Both a title and a username may hold _. The title is the start that all the files share."""
    found = BLACKBOARD.match(entry)
    if not found:
        return None
    starts = [other["owner"] for other in map(BLACKBOARD.match, neighbours) if other]
    shared = os.path.commonprefix(starts)  # noqa: RUF071, as these are no paths
    return Owner((found["owner"][shared.rfind("_") + 1 :],), attempt=found["time"])


def _canvas(entry: str, neighbours: set[str], path: str) -> Owner | None:
    """hw_2026_101_ann and hw_2026_102_bob fit the pattern too, but as one student, and not in submissions.zip."""
    found = CANVAS.match(entry)
    if not found:
        return None
    others = (other["id"] != found["id"] for other in map(CANVAS.match, neighbours) if other)
    if not (re.search(r"(?i)submissions[^/]*/" + re.escape(entry.removesuffix(".zip")), path) or any(others)):
        return None
    return Owner((_label(found["name"], found["id"]),), upload=int(found["file"] or 0))


def _label(name: str | None, number: str | None) -> str:
    """Two students may share a name, so their number stays with it."""
    if name and number:
        return f"{name} ({number})"
    return str(name or number)
