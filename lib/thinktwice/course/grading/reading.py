"""Read what can be read of a submitted notebook, and work out which lesson it answers."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..exercises.lessons import EXERCISES, LESSONS, exercises_of

MAX_SALVAGED = 1000  # each try can read the whole file


@dataclass(frozen=True)
class Work:
    cells: tuple[str, ...]  # those of code; saved outputs are never read
    code: str  # all of it
    prose: str  # the other cells, where an answer may have ended up
    lesson: str | None
    language: str
    damaged: bool


def read_work(data: bytes, name: str) -> Work:
    text = _decode(data)
    try:
        cells, damaged = list(json.loads(text)["cells"]), False
    except (ValueError, KeyError, TypeError, RecursionError):
        cells, damaged = _salvage(text), True
    code_cells, others = [], []
    for cell in cells:
        match cell:
            case {"cell_type": "code"}:
                code_cells.append(_source(cell))
            case dict():
                others.append(_source(cell))
    code = "\n".join(code_cells)
    language = "zh" if re.search(r"""set_language\(["']zh""", code) else "en"
    return Work(tuple(code_cells), code, "\n".join(others), _lesson(code, name, damaged), language, damaged)


def defines(code: str, variable: str) -> bool:
    return bool(re.search(rf"(?m)^(def {variable}\(|{variable} ?=)", code))


def asks_check(code: str, name: str) -> bool:
    return bool(re.search(rf"""\bcheck\(\s*["']{name}["']""", code))


def unknown_checks(code: str) -> list[str]:
    """The exercises that a notebook checks, and that this release of the course does not have."""
    return sorted(re.findall(r"""\bex\.check\(\s*["']([\w-]{1,40})["']""", code) - EXERCISES.keys())


def _decode(data: bytes) -> str:
    for encoding in json.detect_encoding(data), "gbk":
        with suppress(UnicodeError):
            return data.decode(encoding)
    return data.decode("utf-8", "replace")


def _salvage(text: str) -> list[Any]:
    """The cells that are still whole in a file that was cut short or garbled."""
    cells, end = [], 0
    for start in islice(re.finditer(r'\{\s*"(attachments|cell_type|id)"', text), MAX_SALVAGED):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                cell, end = json.JSONDecoder().raw_decode(text, start.start())
                cells.append(cell)
    return cells


def _source(cell: dict[str, Any]) -> str:
    source = cell.get("source", "")
    if not isinstance(source, list):
        source = [source]
    return "".join(line for line in source if isinstance(line, str))


def _lesson(code: str, name: str, damaged: bool) -> str | None:
    """The lesson with the most answers and checks in the code. The file's name only settles a tie."""
    answers = Counter(one.lesson for one in EXERCISES.values() if defines(code, one.variable))
    checks = Counter(one.lesson for one in EXERCISES.values() if asks_check(code, one.name))
    best = max(LESSONS, key=lambda lesson: (answers[lesson] + checks[lesson], LESSONS[lesson].stem in name))
    # A lesson has its exercises' file name, and may share a variable or two with them. It has no checks.
    if checks[best] or answers[best] >= min(3, len(exercises_of(best))):
        return best
    if damaged and (answers[best] or LESSONS[best].stem in name):
        return best
    return None
