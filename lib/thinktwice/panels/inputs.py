"""A panel's input, kept on disk so that it outlasts Run All and a restart."""

import json
import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import traitlets
from IPython.core.getipython import get_ipython

from ..settings import digest, home, write_whole

VERSION = 1
_made = Counter[tuple[object, str]]()  # how many panels of one kind each run of a cell has made


class Held(traitlets.HasTraits):
    """Input that has no control of its own, such as an uploaded log. It is anything that JSON can hold."""

    value: Any = traitlets.Any()


class Inputs:
    """Each control that differs from the example has a file in the panel's folder.

    Two open copies of a panel can share that folder. Neither writes over the other's input: it is set aside whole.
    """

    def __init__(self, panel: str, controls: dict[str, Any]) -> None:
        self.controls = controls
        self.example = self.values()
        self.folder = _folder_of(panel, self.example)
        self.damaged: list[Path] = []
        self._seen: dict[str, bytes] = {}  # the files, as this copy last read or wrote them

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def read(self) -> dict[str, Any]:
        """The kept value of each control. A file that cannot be used costs only its own, and is listed as `damaged`."""
        self._seen = _files(self.folder)
        self.damaged = []
        kept = {}
        for name, example in self.example.items():
            if name in self._seen:
                try:
                    kept[name] = _parse(self._seen[name], example)
                except (ValueError, KeyError, TypeError):
                    self.damaged.append(self.folder / f"{name}.json")
        return kept

    def write(self, name: str) -> None:
        if _files(self.folder) == self._seen:
            self._write(name)
        else:  # another copy has written since
            for other in self.others():
                if _files(other) == self._seen:  # our own input, which that copy set aside
                    _remove(other)
            self._set_aside()
            for each in self.controls:
                self._write(each)
        self._seen = _files(self.folder)

    def _write(self, name: str) -> None:
        path = self.folder / f"{name}.json"
        value = self.controls[name].value
        if path in self.damaged:
            self.damaged.remove(path)
            with suppress(FileNotFoundError):
                path.rename(path.with_suffix(f".damaged-{time.time_ns()}"))
        if value == self.example[name]:
            path.unlink(missing_ok=True)
        else:
            write_whole(path, json.dumps({"version": VERSION, "value": value}))

    def others(self) -> list[Path]:
        """The input of other copies, oldest first."""
        return sorted(filter(_files, self.folder.glob("other-*")), key=_number)

    def swap(self) -> None:
        """Take up the oldest input that was set aside, and set aside what is kept now."""
        for other in self.others()[:1]:
            self._set_aside()
            _move(other, self.folder)
            _remove(other)

    def _set_aside(self) -> None:
        number = max(map(_number, self.folder.glob("other-*")), default=0) + 1
        _move(self.folder, self.folder / f"other-{number}")


def _folder_of(panel: str, example: dict[str, Any]) -> Path:
    """A panel is known by its notebook, its cell (else its example), and its place among that cell's panels."""
    request = getattr(get_ipython(), "parent_header", {})
    name = digest(panel, str(Path.cwd()), request.get("metadata", {}).get("cellId") or example)
    if run := request.get("header", {}).get("msg_id"):
        _made[run, name] += 1
        if _made[run, name] > 1:
            name = digest(name, _made[run, name])
    shared = home() / "input" / name
    notebook = os.environ.get("JPY_SESSION_NAME")  # Jupyter gives it to each kernel
    if not notebook:
        return shared
    folder = shared / f"notebook-{digest(notebook)[:12]}"
    if not folder.exists():
        with suppress(OSError):  # the first write will say what is wrong
            _inherit(folder, shared)
    return folder


def _inherit(folder: Path, shared: Path) -> None:
    """A notebook that was renamed or copied starts with the input that its cell was last given."""
    files = [*shared.glob("*.json"), *shared.glob("notebook-*/*.json")]
    folder.mkdir(parents=True)
    if files:
        latest = max(files, key=lambda path: path.stat().st_mtime_ns)
        for name, content in _files(latest.parent).items():
            (folder / f"{name}.json").write_bytes(content)


def _files(folder: Path) -> dict[str, bytes]:
    files = {}
    for path in folder.glob("*.json"):
        try:
            files[path.stem] = path.read_bytes()
        except OSError:
            files[path.stem] = b""  # which reads as damaged
    return files


def _parse(content: bytes, example: object) -> Any:
    entry = json.loads(content)
    if entry["version"] != VERSION:
        raise ValueError("another version")
    value = entry["value"]
    if value is None and isinstance(example, str):  # a list with nothing chosen
        return None
    for kind in (str,), (dict,), (list, tuple), (int, float):
        if isinstance(example, kind) and not isinstance(value, kind):
            raise TypeError("another kind of value")
    return value


def _number(other: Path) -> int:
    return int("0" + "".join(filter(str.isdecimal, other.name)))


def _move(source: Path, target: Path) -> None:
    for path in list(source.glob("*.json")):
        target.mkdir(exist_ok=True)
        path.replace(target / path.name)


def _remove(other: Path) -> None:
    for path in other.glob("*.json"):
        path.unlink()
    with suppress(OSError):  # someone has put a file of their own there
        other.rmdir()
