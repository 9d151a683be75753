"""Expected failures. Every message names the cause and the next step."""

import re

ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a program, a file or a server, without the characters that would steer a terminal."""
    return ESCAPES.sub("", text)


class ThinkTwiceError(Exception):
    """Base of every expected failure."""

    def __str__(self) -> str:
        return printable(super().__str__())

    def _render_traceback_(self) -> list[str]:
        """In a notebook, show the message alone: the stack would only hide it."""
        return [f"{type(self).__name__}: {self}"]


class FileError(ThinkTwiceError):
    """A user's file cannot be read, or can be read in more than one way."""


class ModelError(ThinkTwiceError):
    """A model gave no reply. `kind` names the cause, such as "key", "blocked" or "unreachable"."""

    def __init__(self, message: str, kind: str = "failed") -> None:
        super().__init__(message)
        self.kind = kind

    @property
    def cause(self) -> str | None:
        """What a measurement counts this as, if it spoils one item only. None if it would spoil them all."""
        if self.kind == "blocked":
            return "blocked"
        passing = ("too_long", "rate_limit", "server", "broken", "timeout", "unreadable", "request")
        return "failed call" if self.kind in passing else None


class BudgetError(ThinkTwiceError):
    """The next live call would go over the budget."""


class StoppedError(ThinkTwiceError):
    """The learner pressed Stop."""
