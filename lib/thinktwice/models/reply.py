"""A model's reply, and what it cost."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ..language import phrase
from ..shown import Shown

Message = dict[str, Any]
Prompt = str | Sequence[Message]
Request = dict[str, Any]  # what is asked for, in the same form for every model
Body = dict[str, Any]  # the JSON that goes to one server, or comes from it
Origin = Literal["live", "cached", "recorded"]


@dataclass(frozen=True)
class Cost:
    """What replies took when they were first written. Only the `live_calls` were spent just now."""

    calls: int = 0
    live_calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0.0
    uncounted: int = 0  # calls for which the server gave no token count

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    def __str__(self) -> str:
        if self.calls == 1:
            calls = phrase("1 call")
        else:
            calls = phrase("{count} calls", count=self.calls)
        if 0 < self.live_calls < self.calls:
            calls = phrase("{calls} ({count} live)", calls=calls, count=self.live_calls)
        tokens = phrase("{count:,} tokens", count=self.tokens)
        if self.uncounted:
            tokens = phrase("{tokens} ({count} not counted by the server)", tokens=tokens, count=self.uncounted)
        return phrase("{calls}, {tokens}, {seconds:.1f} s", calls=calls, tokens=tokens, seconds=self.seconds)


@dataclass(frozen=True, repr=False)
class Reply(Shown):
    text: str
    model: str
    origin: Origin = "live"
    truncated: bool = False
    reasoning: str = ""  # a reasoning model's thinking; never part of `text`
    refusal: str = ""
    tool_calls: tuple[dict[str, Any], ...] = ()
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    seconds: float = 0.0
    odds: dict[str, float] = field(default_factory=dict, hash=False)  # of the likeliest first tokens, if asked for

    @property
    def fault(self) -> str | None:
        """Why this reply cannot be scored: "truncated", "blocked" or "unreadable". None if it can."""
        if self.truncated:
            return "truncated"
        if self.refusal:
            return "blocked"
        if self.text or self.tool_calls:
            return None
        return "unreadable"

    @property
    def badge(self) -> str:
        """Its model, its origin and any fault, as plain text."""
        return ", ".join(filter(None, [self.model, self.origin, self.fault]))

    @property
    def cost(self) -> Cost:
        tokens = self.prompt_tokens or 0, self.reply_tokens or 0
        return Cost(1, int(self.origin == "live"), *tokens, self.seconds, int(self.reply_tokens is None))

    def stored(self) -> dict[str, Any]:
        """The form kept in the cache and in recordings."""
        return {key: value for key, value in asdict(self).items() if key != "origin" and value != {}}

    @classmethod
    def restore(cls, stored: dict[str, Any], origin: Origin) -> "Reply":
        return cls(**{**stored, "tool_calls": tuple(stored["tool_calls"]), "origin": origin})

    def __str__(self) -> str:
        return self.text


def total_cost(replies: Iterable[Reply]) -> Cost:
    return sum((reply.cost for reply in replies), Cost())


_listeners = ContextVar[tuple[list[Reply], ...]]("listeners", default=())


@contextmanager
def collecting() -> Iterator[list[Reply]]:
    """Gather every reply that is asked for inside this block, so that a step's cost includes its checks."""
    replies: list[Reply] = []
    token = _listeners.set((*_listeners.get(), replies))
    try:
        yield replies
    finally:
        _listeners.reset(token)


def collect(reply: Reply) -> None:
    for replies in _listeners.get():
        replies.append(reply)


def split_thinking(content: str) -> tuple[str, str, bool]:
    """Split a reply into (answer, thinking, whether the thinking was cut off).

    The tags may be paired, or only closed (the chat template opened it), or never closed.
    """
    answer: list[str] = []
    thinking: list[str] = []
    inside = False
    pieces = re.split(r"<(/?)think(?:ing)?>", content, flags=re.IGNORECASE)
    for piece, slash in zip(pieces[::2], [*pieces[1::2], None], strict=True):
        if inside or slash == "/":
            thinking.append(piece)
        else:
            answer.append(piece)
        if slash is not None:
            inside = slash == ""
    return "".join(answer).strip(), "\n".join(thinking).strip(), inside
