"""Find the notebooks in files, folders and zips. A zip is read in memory, so its paths never reach the disk."""

import io
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from ...errors import FileError

MAX_NOTEBOOK, MAX_ZIP, MAX_DEPTH = 50 * 2**20, 500 * 2**20, 4
CLUTTER = re.compile(r"(^|/)(__MACOSX|\.ipynb_checkpoints|\.venv|\.git)/|(^|/)\._")
HANDED_IN = (".rar", ".7z", ".tar", ".gz", ".py", ".html", ".pdf", ".doc", ".docx")  # meant as work, but no notebook


@dataclass(frozen=True)
class Submission:
    file: str  # where it was found, through any zips
    name: str  # the part of that path that can tell students apart
    data: bytes | None  # None if it is too large, locked or broken


def find_submissions(paths: Sequence[Path]) -> list[Submission]:
    files: dict[Path, tuple[Path, str]] = {}  # a file that is given twice is graded once
    for path in paths:
        owner = _owner(path, paths)
        if path.is_dir():
            for file in sorted(filter(Path.is_file, path.rglob("*"))):
                if _wanted(name := file.relative_to(path).as_posix()):
                    files.setdefault(file.resolve(), (file, owner + name))
        elif path.is_file():
            files.setdefault(path.resolve(), (path, owner + path.name))
        else:
            raise FileError(f"There is no file or folder {path}. Check the path.")
    found: list[Submission] = []
    for path, name in files.values():
        found += _open(path.as_posix(), name, partial(_read, path), alone=len(files) == 1)
    if not found:
        raise FileError(f"There are no notebooks in {', '.join(map(str, paths))}. Give .ipynb files, folders or zips.")
    return found


def _owner(path: Path, paths: Sequence[Path]) -> str:
    """Of ann/work and bob/work, the part that tells them apart."""
    parents = {other.resolve().parent for other in paths if other.resolve().name == path.resolve().name}
    if len(parents) < 2 or len({parent.anchor for parent in parents}) > 1:
        return ""
    return "".join(f"{part}/" for part in path.resolve().parent.relative_to(os.path.commonpath(list(parents))).parts)


def _read(path: Path) -> IO[bytes]:
    return path.open("rb")


def _wanted(name: str) -> bool:
    if CLUTTER.search(name):
        return False
    if name.lower().endswith(HANDED_IN):
        warnings.warn(f"{name!r} was not graded. Only notebooks and .zip files are read.", stacklevel=1)
    return bool(re.search(r"(?i)\.(zip|ipynb(\.json|\.txt)?)$", name))


def _open(file: str, name: str, opener: Callable[[], IO[bytes]], alone: bool, depth: int = 0) -> Iterator[Submission]:
    """One notebook, or all those in a zip. A zip that comes alone is the class's, so its name is no student's."""
    is_zip = name.lower().endswith(".zip")
    limit = MAX_ZIP if is_zip else MAX_NOTEBOOK
    try:
        with opener() as stream:
            data = stream.read(limit + 1)
        archive = zipfile.ZipFile(io.BytesIO(data)) if is_zip else None
    except Exception:  # each kind of compression raises its own
        yield Submission(file, name, None)
        return
    if len(data) > limit or (archive and depth >= MAX_DEPTH):
        yield Submission(file, name, None)
    elif archive is None:
        yield Submission(file, name, data)
    else:
        members = sorted(((_name(member), member) for member in archive.infolist()), key=lambda pair: pair[0])
        wanted = [(inner, member) for inner, member in members if _wanted(inner)]
        if not wanted:
            warnings.warn(f"{file!r} holds no notebook.", stacklevel=1)
        for inner, member in wanted:
            path = inner if alone else f"{name[:-4]}/{inner}"
            yield from _open(f"{file}/{inner}", path, partial(archive.open, member), False, depth + 1)


def _name(member: zipfile.ZipInfo) -> str:
    """Unless a zip says that its names are UTF-8, they may be that all the same (Mac), or GBK (Chinese Windows)."""
    name = member.filename
    if not member.flag_bits & 0x800:
        for encoding in "utf-8", "gbk":
            try:
                name = member.orig_filename.encode("cp437").decode(encoding)
                break
            except UnicodeError:
                continue
    return name.replace("\\", "/")
