"""While a server's model is measured, the replies that it gave before that measurement are not used."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    id: str = ""  # a server's replies are cached under it
    recordings: bool = True  # whether a recording may answer for a server


current = ContextVar("measurement", default=Measurement())  # noqa: B039 (it is frozen)


@contextmanager
def measuring(id: str, recordings: bool = False) -> Iterator[None]:
    token = current.set(Measurement(id, recordings))
    try:
        yield
    finally:
        current.reset(token)
