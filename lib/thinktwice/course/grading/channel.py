"""The line between two processes. Only plain data crosses it, so no student's object is ever marked."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

from ...errors import ModelError
from ...models import Reply
from ..exercises.checking import Wrong, short
from ..exercises.scripted import Prompt

MAX_MESSAGE = 2**20
COLLECTIONS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "dict": dict}
ERRORS = {kind.__name__: kind for kind in (Wrong, NotImplementedError, SystemExit, ModelError, TypeError)}


class Broken(BaseException):
    """The other end has gone, or sent nonsense. It is no Exception, so that no check takes it for a wrong answer."""


@dataclass
class Channel:
    """The two ends take turns. The process that started the other speaks first."""

    incoming: IO[bytes]
    outgoing: IO[bytes]

    def ask(self, message: object) -> Any:
        """Send a message, and wait for the other end's next."""
        try:
            self.outgoing.write(json.dumps(message).encode() + b"\n")
            self.outgoing.flush()
        except OSError:
            raise Broken from None
        return self.receive()

    def receive(self) -> Any:
        try:
            return json.loads(self.incoming.readline(MAX_MESSAGE))
        except (OSError, ValueError, RecursionError):
            raise Broken from None


def line_to_parent() -> Channel:
    """Take over this process's input and output, so that print() and input() do not disturb the line."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1:
        os.dup2(nowhere, stream)
    return channel


@dataclass
class RealModel:
    """Stands for the real model. The grader, which has the keys, makes each call."""

    reply_to: Callable[[Prompt, float, int, int], dict[str, Any]]

    def chat(
        self, prompt: Prompt, *, temperature: float = 0.0, sample: int = 0, max_tokens: int | None = None
    ) -> Reply:
        return Reply.restore(self.reply_to(prompt, float(temperature), int(sample), int(max_tokens or 0)), "live")


@dataclass(eq=False)
class Opaque:
    """Stands for an object that is not plain data. It can be shown, and equals nothing."""

    text: str

    def __repr__(self) -> str:
        return self.text


def pack(value: object) -> Any:
    """A value as JSON that keeps tuples, sets and keys as they are."""
    if value is None or isinstance(value, int | float | str):
        return value
    if value is ...:
        return ["blank", None]
    if isinstance(value, dict):
        return ["dict", [pack(pair) for pair in value.items()]]
    for name, kind in COLLECTIONS.items():
        if isinstance(value, kind):
            return [name, [pack(item) for item in value]]
    return ["opaque", short(value)]


def unpack(data: Any) -> Any:
    """The reverse of `pack`."""
    match data:
        case "blank", _:
            return ...
        case "opaque", str(text):
            return Opaque(text)
        case kind, items:
            return COLLECTIONS[kind](map(unpack, items))
    return data


def pack_error(error: BaseException) -> list[Any]:
    return ["raised", type(error).__name__, str(error)[:2000]]


def unpack_error(name: str, text: str) -> BaseException:
    """An error of that name. Only the few kinds that a check or a method tells apart are the real class."""
    kind: type[BaseException] = ERRORS.get(name) or type(name[:100], (Exception,), {})
    return kind(text[:2000])
