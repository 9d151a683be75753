"""A panel's results, kept in a file so that they outlast its kernel. A class needs that when a phone reloads."""

import pickle
from pathlib import Path
from typing import Any

from ipywidgets import HTML
from markupsafe import Markup

from ..settings import digest
from .panel import Panel


def keep_results(panel: Panel, path: Path) -> None:
    """Bring back what the panel showed, with its `lasting` attributes, and keep them after each action.

    The file is a pickle. It belongs in a private folder that lasts no longer than this version of the kit.
    """
    with panel.lock:
        if path.exists():
            panel.guard(lambda: _bring_back(panel, pickle.loads(path.read_bytes())), Markup(panel.status.value))
        panel.listeners.append(lambda _: _write(panel, path))


def _bring_back(panel: Panel, kept: dict[str, Any]) -> None:
    if kept["input"] != _input_of(panel):  # it was changed on another page
        return
    if not panel.output.value:  # or else the panel draws itself, and knows better
        panel.output.value = kept["output"]
    for name, value in kept["lasting"].items():
        if isinstance(part := getattr(panel, name), HTML):
            part.value = value
        else:
            setattr(panel, name, value)
    panel.resume()


def _write(panel: Panel, path: Path) -> None:
    lasting = {}
    for name in panel.lasting:
        part = getattr(panel, name)
        lasting[name] = part.value if isinstance(part, HTML) else part
    draft = path.with_suffix(".part")
    draft.write_bytes(pickle.dumps({"input": _input_of(panel), "output": panel.output.value, "lasting": lasting}))
    draft.replace(path)


def _input_of(panel: Panel) -> str:
    if not hasattr(panel, "inputs"):
        return ""
    return digest(panel.inputs.values())
