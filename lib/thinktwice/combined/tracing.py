"""Where each number in a report came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..files import Table
from ..language import phrase
from ..shown import Shown
from ..text import Number, numbers, sentences
from .figures import Figure

CLAUSE_END = re.compile(r"[,;] |[，；]")


@dataclass(frozen=True)
class TracedNumber:
    text: str
    span: tuple[int, int]
    clause: str  # the words around it
    figure: Figure | None = None  # the figure that it states
    given: str | None = None  # or else the user's own sentence that holds it

    @property
    def source(self) -> str:
        """The words behind it. A query has the log's own word where a question may have another."""
        if self.figure:
            return " ".join([str(self.figure), *(query.sql for query in self.figure.queries if not query.error)])
        return self.given or ""


@dataclass(frozen=True, repr=False)
class Traced(Shown):
    text: str
    numbers: tuple[TracedNumber, ...]

    @property
    def untraced(self) -> list[str]:
        return [number.text for number in self.numbers if not (number.figure or number.given)]

    @property
    def misplaced(self) -> list[tuple[str, str]]:
        """Each number whose clause names a value of the log that none of the clause's sources is about."""
        found = []
        for number in self.numbers:
            if number.figure:
                log = number.figure.log
                sources = " ".join(other.source for other in self.numbers if other.clause == number.clause)
                added = cells_named(number.clause, log) - cells_named(sources, log)
                # One character alone, such as 是 or A, is too common to tell.
                found += [(number.text, value) for value in sorted(added) if len(value) > 1]
        return found

    def __str__(self) -> str:
        count = len(self.numbers)
        return phrase("{traced} of {count} numbers traced", traced=count - len(self.untraced), count=count)


def trace_numbers(text: str, figures: Sequence[Figure], notes: Sequence[str] = ()) -> Traced:
    """Match each number to a figure with that value and unit. Of several, take the one worded most like it."""
    stated = [figure for figure in figures if figure.fact]
    given = [*notes, *(figure.question.template.replace("{value}", "…") for figure in stated)]
    traced = []
    for number in numbers(text):
        sentence, clause = _around(text, number.span[0])
        matches = [figure for figure in stated if _is_value(number, figure)]
        figure = max(matches, key=lambda match: (_shared(clause, match), _shared(sentence, match)), default=None)
        source = next((line for line in given if any(map(number.same_amount, numbers(line)))), None)
        traced.append(TracedNumber(text[slice(*number.span)], number.span, clause, figure, None if figure else source))
    return Traced(text, tuple(traced))


def cells_named(text: str, log: Table) -> set[str]:
    """The log's words that a text uses."""
    cells = {cell for row in log.rows for cell in row.values() if isinstance(cell, str)}
    within = [cell for cell in cells if cell.casefold() in text.casefold()]  # far quicker than a pattern for each
    return {cell for cell in within if re.search(rf"(?i)(?<![a-z]){re.escape(cell)}(?![a-z])", text)}


def _around(text: str, place: int) -> tuple[str, str]:
    """The sentence, and the clause, at a place in a text."""
    for start, end in sentences(text):
        if start <= place < end:
            return text[start:end], CLAUSE_END.split(text[start:place])[-1] + CLAUSE_END.split(text[place:end])[0]
    return "", ""


def _shared(text: str, figure: Figure) -> int:
    return len(_words(text) & _words(str(figure)))


def _is_value(number: Number, figure: Figure) -> bool:
    """Whether a number is the one that the query put into its fact."""
    start = figure.question.template.index("{value}")
    for value in numbers(str(figure)):
        if value.span[0] - 1 <= start < value.span[1]:
            return number.same_amount(value) and number.value * value.value >= 0
    return False


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+|[\u4e00-\u9fff]", text.lower()))
