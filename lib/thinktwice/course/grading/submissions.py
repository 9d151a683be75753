"""Find the notebooks in files, folders and zips. A zip is read in memory, so its paths never reach the disk."""

import io
import math
import os
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...errors import FileError
from .platforms import Owner, Roster, find_owners, is_roster, read_roster
from .reading import Work, read_work

MB = 2**20
MAX_NOTEBOOK, MAX_ZIP, MAX_DEPTH = 50 * MB, 500 * MB, 4
MAX_CLASS, MAX_STUDENT = 1000 * MB, 100 * MB  # all that is unpacked: from a zip that was named, and from any other
LEAST_SIZE = MB // 10  # what a file counts as, so that their number is limited too
BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
CLUTTER = re.compile(r"(^|/)(__MACOSX|\.ipynb_checkpoints|\.venv|\.git)/|(^|/)\._")
NOTEBOOK = re.compile(r"(?i)\.ipynb(\.json|\.txt)?$")
HANDED_IN = (".rar", ".7z", ".tar", ".gz", ".py", ".html", ".pdf", ".doc", ".docx")  # meant as work, but no notebook


@dataclass(frozen=True)
class Submission:
    file: str  # where it was found, through any zips
    name: str  # the part of that path that can tell students apart
    data: bytes | None = None  # None if it is too large, locked or broken
    is_work: bool = True  # False for a file that is no notebook, which shows only that its owner handed something in
    owner: Owner | None = None  # if a teaching platform named the file

    @cached_property
    def work(self) -> Work:
        return read_work(self.data or b"", self.name)


def find_submissions(paths: Sequence[Path]) -> list[Submission]:
    files: dict[Path, tuple[Path, str]] = {}  # a file that is given twice is graded once
    for path in paths:
        start = _start(path, paths)
        for file, name in _files_in(path):
            files.setdefault(file.resolve(), (file, start + name))
    alone = sum(_wanted(name) for _, name in files.values()) == 1
    found = []
    for path, name in files.values():
        if path in paths or _wanted(name):
            most = MAX_CLASS if path in paths else MAX_STUDENT
            found += Unpacker().open(Submission(path.as_posix(), name, _read(path)), alone, most)
        else:
            found.append(Submission(path.as_posix(), name, is_work=False))
    found = _with_owners(found)
    if not found:
        raise FileError(f"There are no notebooks in {', '.join(map(str, paths))}. Give .ipynb files, folders or zips.")
    return found


def _files_in(path: Path) -> Iterator[tuple[Path, str]]:
    if path.is_file():
        yield path, path.name
    elif not path.is_dir():
        raise FileError(f"There is no file or folder {path}. Check the path.")
    for file in sorted(filter(Path.is_file, path.rglob("*"))):
        name = file.relative_to(path).as_posix()
        if CLUTTER.search(name):
            continue
        if file.is_symlink():  # it could lead to the solutions, or to a classmate's work
            warnings.warn(f"{name!r} was not graded. It is a link: name it yourself to grade it.", stacklevel=1)
        else:
            yield file, name


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.stat().st_size <= _largest(path.name):
            return path.read_bytes()
    return None


def _start(path: Path, paths: Sequence[Path]) -> str:
    """Of ann/work and bob/work, the part that tells them apart."""
    parents = {other.resolve().parent for other in paths if other.resolve().name == path.resolve().name}
    if len(parents) < 2 or len({parent.anchor for parent in parents}) > 1:
        return ""
    return "".join(f"{part}/" for part in path.resolve().parent.relative_to(os.path.commonpath(list(parents))).parts)


def _with_owners(found: list[Submission]) -> list[Submission]:
    """The notebooks with their owners, and one other file for each student who handed in no notebook."""
    roster: Roster = {}
    for one in found:
        if is_roster(one.name):
            roster = read_roster(one.name, one.data) | roster
    found = [one for one in found if not is_roster(one.name)]
    found += [Submission(folder, folder, is_work=False) for folder in roster]
    owners = find_owners({one.name: one.file for one in found}, roster)
    found = [replace(one, owner=owners.get(one.name)) for one in found]

    kept = [one for one in found if one.is_work]
    listed = {one.owner.students for one in kept if one.owner}
    for one in found:
        if one.owner and one.owner.students not in listed:
            listed.add(one.owner.students)
            kept.append(one)
        if not one.is_work and one.name.lower().endswith(HANDED_IN):
            warnings.warn(f"{one.name!r} was not graded. Only notebooks and .zip files are read.", stacklevel=1)
    return kept


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _wanted(name: str) -> bool:
    return bool(_is_zip(name) or NOTEBOOK.search(name) or is_roster(name))


def _largest(name: str) -> int:
    return MAX_ZIP if _is_zip(name) else MAX_NOTEBOOK


class TooLargeError(Exception):
    """A zip unpacks to more than it may."""


class Unpacker:
    """Opens a file, and the zips inside it. What comes out of a zip counts against each zip around it too."""

    def __init__(self) -> None:
        self.total = 0  # bytes so far

    def open(
        self, file: Submission, alone: bool, most: int, ceiling: float = math.inf, depth: int = 0
    ) -> list[Submission]:
        """One notebook, or all those in a zip. That may add `most` to the total, which may not pass `ceiling`."""
        if file.data is None or not _is_zip(file.name):
            return [file]
        unread = [replace(file, data=None)]
        try:
            archive = zipfile.ZipFile(io.BytesIO(file.data))
        except Exception:  # each kind of damage raises its own
            return unread
        if depth >= MAX_DEPTH:
            return unread
        own_ceiling = self.total + most
        try:
            return self._open_members(file, archive, alone, min(own_ceiling, ceiling), depth)
        except TooLargeError:
            if ceiling <= own_ceiling:  # it is a zip around this one that is too large
                raise
        advice = f"{file.file!r} unpacks to over {most // MB} MB, or to too many files."
        advice += " Unpack what you need, and grade that."
        if alone:
            raise FileError(advice)
        warnings.warn(advice, stacklevel=1)
        return unread

    def _open_members(
        self, file: Submission, archive: zipfile.ZipFile, alone: bool, ceiling: float, depth: int
    ) -> list[Submission]:
        """A zip that comes alone is the class's, so its name is no student's."""
        found = []
        for member in sorted(archive.infolist(), key=_name):
            inner = _name(member)
            path, name = f"{file.file}/{inner}", inner if alone else f"{file.name[:-4]}/{inner}"
            if CLUTTER.search(inner):
                continue
            if _wanted(inner):
                data = self._read(archive, member, ceiling)
                found += self.open(Submission(path, name, data), False, MAX_STUDENT, ceiling, depth + 1)
            elif not member.is_dir():
                found.append(Submission(path, name, is_work=False))
        if not any(one.is_work for one in found):
            warnings.warn(f"{file.file!r} holds no notebook.", stacklevel=1)
        return found or [Submission(file.file, file.name, is_work=False)]

    def _read(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, ceiling: float) -> bytes | None:
        """No more is unpacked than the size that the zip states. Python cannot keep to that for bzip2 or LZMA."""
        readable = member.file_size <= _largest(_name(member)) and member.compress_type in BOUNDED
        size = max(member.file_size if readable else 0, LEAST_SIZE)
        if self.total + size > ceiling:
            raise TooLargeError
        self.total += size
        if readable:
            with suppress(Exception), archive.open(member) as stream:  # each kind of damage raises its own
                return stream.read(size)
        return None


def _name(member: zipfile.ZipInfo) -> str:
    """Unless a zip says that its names are UTF-8, they may be that all the same (Mac), or GBK (Chinese Windows)."""
    if not member.flag_bits & 0x800:
        for encoding in "utf-8", "gbk":
            with suppress(UnicodeError):
                return member.orig_filename.encode("cp437").decode(encoding).replace("\\", "/")
    return member.filename.replace("\\", "/")
