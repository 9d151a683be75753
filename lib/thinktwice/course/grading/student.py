"""A submission as its marker sees it: values that are plain data, and functions that run in the student's process."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..exercises.building import Scripted
from ..exercises.checking import Wrong
from .channel import Broken, Channel, describe, pack, pack_error, unpack, unpack_error

MISSING = object()


@dataclass
class RealModel:
    """An argument that the student's function gets as a model."""

    chat: Callable[..., object]


@dataclass
class Student:
    """Nothing that comes over this channel is trusted. At worst, it is a wrong answer."""

    channel: Channel

    def run(self, code: str) -> str | None:
        """Run a cell, and return its error."""
        self.channel.send(["cell", code])
        if error := self.channel.receive():
            return one_line(error)
        return None

    def get(self, variable: str) -> object:
        self.channel.send(["get", variable])
        match self.channel.receive():
            case "missing", _:
                return MISSING
            case "function", _:
                return partial(self.call, variable)
            case "value", packed:
                return unpack(packed)
        raise Broken

    def call(self, variable: str, *arguments: object, timed: bool = True) -> object:
        """Call the student's function. It can call the functions among its arguments, which run here."""
        lent: list[Callable[..., object]] = []
        self.channel.send(["call", variable, pack(arguments, partial(_lend, lent)), timed])
        while True:
            match self.channel.receive():
                case "asked", [int(number), given, named], _:
                    self._answer(lent[number], unpack(given), unpack(named))
                case "returned", [value, after], str(printed):
                    print(printed, end="")
                    _copy_changes(arguments, unpack(after))
                    return unpack(value)
                case "raised", [str(name), str(text)], str(printed):
                    print(printed, end="")
                    raise unpack_error(name[:100], text[:2000])
                case _:
                    raise Broken

    def _answer(self, function: Callable[..., object], given: Any, named: Any) -> None:
        try:
            answer = ["returned", pack(function(*given, **named))]
        except (Exception, Wrong) as error:
            answer = ["raised", pack_error(error)]
        self.channel.send(answer)


def one_line(text: object) -> str:
    """A student's words, short, and unable to pass for another line of the results."""
    return " ".join(str(text)[:500].split())


def _lend(lent: list[Callable[..., object]], value: object) -> list[Any]:
    """Keep a function here, and give the student its number."""
    if isinstance(value, Scripted):
        lent.append(value.reply_to)
        return ["scripted", len(lent) - 1]
    if isinstance(value, RealModel):
        lent.append(value.chat)
        return ["model", len(lent) - 1]
    if callable(value):
        lent.append(value)
        return ["function", len(lent) - 1]
    return describe(value)


def _copy_changes(arguments: tuple[object, ...], after: object) -> None:
    """Show a check what the function did to the lists and dicts that it was given."""
    if not isinstance(after, tuple):
        return
    for mine, theirs in zip(arguments, after, strict=False):
        if isinstance(mine, list) and isinstance(theirs, list):
            mine[:] = theirs
        elif isinstance(mine, dict) and isinstance(theirs, dict):
            mine.clear()
            mine.update(theirs)
