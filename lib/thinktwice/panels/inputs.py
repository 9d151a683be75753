"""A panel's input, kept on disk so that it outlasts Run All and a restart."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import traitlets
from IPython.core.getipython import get_ipython

from ..errors import FileError
from ..language import t
from ..settings import digest, home, write_whole

VERSION = 1


class Held(traitlets.HasTraits):
    """Input that has no control of its own, such as an uploaded log. It is anything that JSON can hold."""

    value: Any = traitlets.Any()


class Inputs:
    """Each control that differs from the example has a file. A panel is known by its cell, else by its example."""

    def __init__(self, panel: str, controls: dict[str, Any]) -> None:
        self.controls = controls
        self.example = self.values()
        cell = getattr(get_ipython(), "parent_header", {}).get("metadata", {}).get("cellId")
        self.folder = home() / "input" / digest(panel, str(Path.cwd()), cell or self.example)

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def assign(self, values: dict[str, Any]) -> None:
        """In order, so that a list is filled before a choice is made from it."""
        for name, control in self.controls.items():
            with suppress(traitlets.TraitError):  # a choice that is no longer on offer
                control.value = values[name]

    def write(self, name: str) -> None:
        path, value = self.folder / f"{name}.json", self.controls[name].value
        if value == self.example[name]:
            path.unlink(missing_ok=True)
        else:
            write_whole(path, json.dumps({"version": VERSION, "value": value}))

    def read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            kept = {path.stem: json.loads(path.read_bytes()) for path in self.folder.glob("*.json")}
            if all(entry["version"] == VERSION for entry in kept.values()):
                return {name: entry["value"] for name, entry in kept.items()}
        raise FileError(t("The input in {path} is damaged, or from a newer course. Delete it.", path=self.folder))
