"""What goes into a run and what comes out."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from ..errors import ThinkTwiceError
from ..shown import Shown

Status = Literal["ok", "error", "timeout", "memory", "unsupported"]


@dataclass(frozen=True)
class Limits:
    """How much one program may use."""

    seconds: float = 3.0
    memory: int = 64 * 2**20  # bytes
    output: int = 20_000  # printed characters
    value_size: int = 100_000  # characters, digits and items in the value

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if not isinstance(limit, int | float) or not 0 < limit < math.inf:
                raise ThinkTwiceError(f"Limits.{name} is {limit!r}. Give a finite number above zero.")


@dataclass(frozen=True)
class Step:
    """On `line`, `name` got `value`. The name may also be "return" or "last line"."""

    line: int
    name: str
    value: str


@dataclass(frozen=True)
class Run(Shown):
    """What one program did. `error` is None exactly when `status` is "ok"."""

    status: Status
    value: Any = None
    trace: tuple[Step, ...] = field(default=(), repr=False)
    error: str | None = None
    error_line: int | None = None
    output: str = field(default="", repr=False)
    code: str = field(default="", repr=False)
    left_out: Literal["middle", "end"] | None = field(default=None, repr=False)  # which part of a long trace
    warning: str | None = field(default=None, repr=False)  # why the value may not be the one that was meant

    def __str__(self) -> str:
        return repr(self)


class Stopped(Exception):
    """Ends a run early. `run` turns it into a result, so callers never see it."""

    def __init__(self, status: Status, message: str, line: int | None = None) -> None:
        self.status, self.message, self.line = status, message, line
