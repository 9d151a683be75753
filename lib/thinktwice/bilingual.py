"""Chinese for text that the library has already written in English: its messages, and the lessons' inputs."""

import re
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from .datafiles import read_toml
from .language import reader_language
from .models import Model

Input = TypeVar("Input")
LIBRARY = Path(__file__).parent
MESSAGES = read_toml(LIBRARY / "locale/zh/messages.toml")
INPUTS = read_toml(LIBRARY / "locale/zh/inputs.toml")
_CHECKS = read_toml(LIBRARY / "checks/report/messages.toml")
_REPORT_PROBLEMS = {english: _CHECKS["zh"][kind] for kind, english in _CHECKS["en"].items()}


def retell(message: object) -> str:
    """A status or message in the reader's language. Data and prompts keep the English."""
    return str(message) if reader_language() == "en" else _look_up(str(message), _REPORT_PROBLEMS | MESSAGES)


def pick(model: Model, english: Input, chinese: Input | None = None) -> Input:
    """What to send to this model: Chinese for a Chinese reader, unless it is a SmolLM2, which knows only English.

    Leave `chinese` out for the kit's own problems, reports and rules, which are in locale/zh/inputs.toml.
    """
    if reader_language() == "en" or "smollm" in model.name.lower():
        return english
    return _in_chinese(english) if chinese is None else chinese


def _in_chinese(value: Any) -> Any:
    if isinstance(value, str):
        return _look_up(value, INPUTS)
    if isinstance(value, list | tuple):
        return type(value)(map(_in_chinese, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{name: _in_chinese(part) for name, part in vars(value).items()})
    return value


def _look_up(text: str, table: Mapping[str, str]) -> str:
    """The entry for this text, else the first whose {fields} can be filled to give it, else the text itself."""
    if text in table:
        return table[text]
    for english, chinese in table.items():
        if "{" in english:
            pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(english))
            if found := re.fullmatch(pattern, text):
                return chinese.format(**found.groupdict())
    return text
