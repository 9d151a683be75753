"""What every check is made of: call a learner's function safely, compare its result, and say what is wrong."""

import inspect
import math
import re
import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping, MappingView, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real
from types import FrameType
from typing import Any, Literal, SupportsFloat

from ...language import t

State = Literal["untried", "failed", "passed"]
CPU_SECONDS, CLOCK_SECONDS = 3.0, 15.0  # for one call of a learner's function
MAX_ITEMS = 100_000  # in one answer, as an iterator may never end


@dataclass(frozen=True)
class Marking:
    state: State
    message: str = ""


class Wrong(BaseException):
    """Ends a check with a message. It is no Exception, so that a learner's `except Exception` lets it through."""


def need(condition: object, message: str) -> None:
    if not condition:
        raise Wrong(message)


@contextmanager
def in_case(case: str) -> Iterator[None]:
    """Whatever is found wrong in this block is reported below the case that was tried."""
    try:
        yield
    except Wrong as wrong:
        raise Wrong(f"{case}\n{wrong}") from None


def describe_call(*arguments: object) -> str:
    return t("Given {arguments}:", arguments=", ".join(map(short, arguments)))


def call(function: Any, *arguments: object) -> Any:
    """Call a learner's function, and get its result as plain data."""
    try:
        with time_limit():
            return plain(function(*arguments))
    except NotImplementedError:
        raise
    except SystemExit:
        raise Wrong(t("Your function calls exit(), which ends Python. Use return.")) from None
    except Exception as error:
        raise Wrong(t("Your function stopped with {error}", error=describe_error(error))) from None


def compare(got: object, wanted: object, tolerance: float = 1e-9) -> None:
    message = t("Your function returned {got}, but should return {wanted}.", got=short(got), wanted=short(wanted))
    need(same(got, wanted, tolerance), message)


@contextmanager
def time_limit() -> Iterator[None]:
    """Stop a notebook's own code when it runs too long. Python calls `watch` before each of its instructions."""
    cpu, clock = time.thread_time() + CPU_SECONDS, time.monotonic() + CLOCK_SECONDS

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals.get("__name__") != "__main__":
            return None
        frame.f_trace_opcodes = True  # a loop on one line never starts a new line
        if time.thread_time() > cpu or time.monotonic() > clock:
            raise Wrong(t("Your function ran for too long, and was stopped. Look for a loop that never ends."))
        return watch

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)


def plain(value: Any) -> Any:
    """An answer in Python's basic types, so that a Decimal, an array or a generator is marked by what it holds."""
    if value is None or isinstance(value, bool | str | bytes | type):
        return value
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return plain(value.tolist())
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, SupportsFloat):
        return float(value)
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, Set) and not isinstance(value, MappingView):
        return set(map(plain, value))
    if isinstance(value, Iterable):
        return [plain(item) for item in islice(value, MAX_ITEMS)]
    return value


def same(got: Any, wanted: Any, tolerance: float = 1e-9) -> bool:
    """Equal, apart from rounding, and from the kind of number or of sequence."""
    got = plain(got)
    if isinstance(wanted, list | tuple):
        alike = isinstance(got, list | tuple) and len(got) == len(wanted)
        return alike and all(same(a, b, tolerance) for a, b in zip(got, wanted, strict=True))
    if isinstance(wanted, set):
        return isinstance(got, list | tuple | set) and set(got) == wanted
    if isinstance(wanted, dict):
        alike = isinstance(got, dict) and got.keys() == wanted.keys()
        return alike and all(same(got[key], wanted[key], tolerance) for key in wanted)
    if isinstance(wanted, Real) and isinstance(got, Real):
        return math.isclose(got, wanted, abs_tol=tolerance)
    return bool(got == wanted)


def short(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 400 else text[:400] + "…"


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]


def has_own_code(error: NotImplementedError) -> bool:
    """Whether the learner's function that raised this holds more than its `def` and its `raise`."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    with suppress(OSError):
        lines = [line for line in inspect.getsourcelines(frame.f_code)[0] if line.partition("#")[0].strip()]
        return frame.f_globals.get("__name__") == "__main__" and len(lines) > 2
    return False


def punctuation_hint(code: str) -> str:
    """For code that cannot be read, and has marks that a Chinese keyboard types."""
    marks = " ".join(map(repr, dict.fromkeys(re.findall(r"[\u2018-\u201d\u3000-\u3011\uff01-\uff5e]", code))))
    if not marks:
        return ""
    return t("Outside quotes, code needs English punctuation. These marks are full-width: {marks}", marks=marks)
