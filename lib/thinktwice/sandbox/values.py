"""Turn what the interpreter returns into plain data that is safe to show."""

import re
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from ..language import phrase
from .results import Stopped

MAX_DEPTH = 50
MAX_DIGITS = 4000  # Python refuses to print an int of more than 4,300
TOO_MANY_DIGITS = 10**MAX_DIGITS
ADDRESS = re.compile(r" at 0x[0-9a-f]+(?=>|\.\.\.$)")


def without_addresses(text: str) -> str:
    """`<function f at 0x5ac>` becomes `<function f>`, the same on every run."""
    return ADDRESS.sub("", text)


def plain(value: object, max_size: int) -> Any:
    """Copy `value`, counting its size. An object that is not data becomes a short label."""
    room = max_size

    def spend(size: int) -> None:
        nonlocal room
        room -= max(size, 1)
        if room < 0:
            raise Stopped(
                "error", phrase("The program's value is larger than the size limit of {max_size:,}.", max_size=max_size)
            )

    def copy(item: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise Stopped(
                "error", phrase("The program's value is nested more than {most} levels deep.", most=MAX_DEPTH)
            )
        if isinstance(item, int) and abs(item) >= TOO_MANY_DIGITS:
            raise Stopped("error", phrase("The program's value is too large: over {most:,} digits.", most=MAX_DIGITS))
        if isinstance(item, str):
            spend(len(item))
            return without_addresses(item)
        if isinstance(item, int | bytes | Decimal):
            spend(len(str(item)))
            return item
        spend(1)
        if item is None or isinstance(item, float | complex | date | time | timedelta):
            return item
        if isinstance(item, dict):
            return {copy(key, depth + 1): copy(part, depth + 1) for key, part in item.items()}
        for kind in (list, tuple, set, frozenset):
            if isinstance(item, kind):
                return kind(copy(part, depth + 1) for part in item)
        if hasattr(item, "attributes"):  # an instance of one of the program's own classes
            return copy(f"<{item.name} object>", depth)
        return f"<{type(item).__name__} object>"

    return copy(value, 0)
