"""Turn a text into sentences and clauses whose words can be compared."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...text import Number, Span, clauses, dates, fold, numbers, sentences
from .lexicon import GLUE, HAN, NEGATION, PHRASES, key

_WORD = re.compile(rf"{PHRASES}|{HAN}|[A-Za-zÀ-ž][A-Za-zÀ-ž\d]*(?:'[a-z]+)?|\d+(?:\.\d+){{2,}}")


@dataclass(frozen=True)
class Token:
    kind: str  # "word", "glue", "not", "owner", "date" or "number"
    key: str
    span: Span
    number: Number | None = None


@dataclass(frozen=True, eq=False)
class Passage:
    """A sentence, or one of its clauses."""

    text: str
    span: Span
    tokens: tuple[Token, ...]
    clauses: tuple["Passage", ...] = ()

    def of(self, kind: str) -> list[Token]:
        return [token for token in self.tokens if token.kind == kind]

    def keys(self, kind: str) -> set[str]:
        return {token.key for token in self.of(kind)}

    @cached_property
    def words(self) -> set[str]:
        return self.keys("word")

    @cached_property
    def numbers(self) -> list[Number]:
        return [token.number for token in self.tokens if token.number]

    def gives(self, number: Number) -> bool:
        return any(number.same_amount(mine) for mine in self.numbers)


def weight(words: Iterable[str]) -> float:
    """How many words these are. A lone Chinese character is half a word."""
    return sum(0.5 if len(word) == 1 else 1 for word in words)


def _tokens(text: str, owners: Mapping[str, str]) -> list[Token]:
    """Take out dates, owners and numbers in turn. What is left is words."""
    tokens, rest = [], list(text)

    def take(found: Iterable[Token]) -> str:
        for token in found:
            tokens.append(token)
            start, end = token.span
            rest[start:end] = "\0" * (end - start)
        return "".join(rest)

    text = take(Token("date", name, span) for name, span in dates(text))
    for owner, pattern in owners.items():
        text = take(Token("owner", owner, found.span()) for found in re.finditer(pattern, text))
    text = take(Token("number", str(n.value), (n.span[0], n.end), n) for n in numbers(text))
    for found in _WORD.finditer(text):
        word = found[0].lower().replace("-", " ")
        if word in NEGATION or word.endswith("n't"):
            tokens.append(Token("not", "not", found.span()))
        else:
            tokens.append(Token("glue" if word.split("'")[0] in GLUE else "word", key(word), found.span()))
    return sorted(tokens, key=lambda token: token.span)


def read(text: str, owners: Mapping[str, str]) -> list[Passage]:
    """The sentences of a text. `owners` maps each known owner to a pattern for their name."""
    text = fold(text)
    tokens = _tokens(text, owners)
    starts = [token.span[0] for token in tokens]

    def passage(span: Span, parts: Iterable[Passage] = ()) -> Passage:
        inside = tokens[bisect_left(starts, span[0]) : bisect_left(starts, span[1])]
        return Passage(text[span[0] : span[1]], span, tuple(inside), tuple(parts))

    return [passage(span, map(passage, clauses(text, span))) for span in sentences(text)]
