"""What is exact in a sentence: its numbers, dates and names."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ...text import HAN, UNITS, Number, Span, any_of, dates, fold, numbers

_NAME = r"[A-ZÀ-Þ][a-zß-ž]+(?:[ '-]?[A-ZÀ-Þ][a-zß-ž]+)*"
_FUTURE = r"(?: (?:will|shall|must|should|(?:is|are|needs?|plans?) (?:going )?to)|'ll)\b"
_OWNER = re.compile(
    r"^(?:[^:]{1,60}: ){0,3}(?!(?:We|They|He|She|It|The|This|There)\b)(?:[A-Z][a-z]+\. )?"
    rf"({_NAME})(?: ?\(.*?\))?(?={_FUTURE}| to | and [A-Z])"
    rf"|^(?:[^:]{{1,30}}: ){{0,3}}(?![本下我]|今后|后续)由?({HAN}{{2,3}}?)(?=\(|将|负责|[会要在于]?\0)"
)
_UNIT = re.compile(any_of(UNITS), re.ASCII)
_DEADLINE = re.compile(r"(?i)\b(?:by|before|due) (?:the |this |next )?\0|\0 ?[之以]?前")


@dataclass(frozen=True, eq=False)
class Piece:
    """A fact, or a sentence or clause of a report. Spans count from the start of the whole text."""

    text: str
    start: int = 0

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)

    def at(self, span: Span) -> Span:
        return self.start + span[0], self.start + span[1]

    @cached_property
    def date_spans(self) -> dict[str, Span]:
        return dict(dates(fold(self.text)))

    @cached_property
    def dates(self) -> set[str]:
        return set(self.date_spans)

    @cached_property
    def undated(self) -> str:
        """The text with its dates blanked, so that the 12 of "12 May" is no number, and May no name."""
        text = fold(self.text)
        for _, (start, end) in dates(text):
            text = text[:start] + "\0" * (end - start) + text[end:]
        return text

    @cached_property
    def numbers(self) -> list[Number]:
        """A "one" in words is left out, as it is so often only an article."""
        found = numbers(self.undated)
        return [number for number in found if number.value != 1 or re.search(r"\d", self.undated[slice(*number.span)])]

    @cached_property
    def owner(self) -> str:
        if self.is_action and (found := _OWNER.search(self.undated)):
            return found[1] or found[2]
        return ""

    @cached_property
    def names(self) -> dict[str, Span]:
        """Capitalised words that do not open a sentence or follow a label."""
        found = re.finditer(rf"(?:(?<=[\w,;%)] )|(?<=\w \()|(?<={HAN})){_NAME}", self.undated)
        return {name[0]: name.span() for name in found}

    @cached_property
    def is_action(self) -> bool:
        return bool(re.search(rf"{_FUTURE}|将(?!近)|负责", self.undated) or _DEADLINE.search(self.undated))

    @cached_property
    def words(self) -> set[str]:
        """The start of each longer word, and each pair of Chinese characters. They only line texts up."""
        english = {word[:4] for word in re.findall(r"[a-zß-ž]{4,}", self.undated.lower())}
        return english | set(re.findall(rf"(?=({HAN}{HAN}))", self.undated))

    @cached_property
    def marks(self) -> set[str]:
        """Its words, numbers and dates: all that could show which fact a sentence is about."""
        return self.words | self._by_size.keys() | self.dates

    def shares(self, other: "Piece") -> float:
        """How much of the other's wording this piece has, from 0 to 1."""
        return len(self.words & other.words) / max(len(other.words), 1)

    def gives(self, number: Number) -> bool:
        alike = (other for size in _sizes(number) for other in self._by_size.get(size, ()))
        return any(map(number.same_amount, alike))

    def gives_a_number_of(self, other: "Piece") -> bool:
        return any(map(self.gives, other.numbers))

    @cached_property
    def _by_size(self) -> dict[str, list[Number]]:
        index = defaultdict(list)
        for number in self.numbers:
            for size in _sizes(number):
                index[size].append(number)
        return index

    @cached_property
    def units(self) -> set[tuple[str, float]]:
        """Each unit that it names, with a number or without."""
        return {UNITS[unit.replace("-", " ")] for unit in _UNIT.findall(fold(self.text).casefold())}

    def lacks_unit(self, number: Number) -> bool:
        """Whether a number adds a unit to this text, as "$10" does to "The fare was 10". Converting adds none."""
        unit = UNITS.get(number.unit)
        if not unit or unit in self.units:
            return False
        if unit[0] in ("occasions", "percent"):  # these only say what kind of number it is
            return False
        return not any(other.unit and other.same_amount(number) for other in self.numbers)

    def mentions(self, name: str) -> bool:
        """By any part of the name, so "Patel" will do for "Dr Patel"."""
        return any(re.search(rf"(?i)(?<![a-z]){re.escape(part)}(?![a-z])", self.text) for part in name.split())

    def quote(self, number: Number) -> str:
        return self.text[number.span[0] : number.end]


def _sizes(number: Number) -> set[str]:
    """The value as it is written, and in the base of its unit. Equal amounts have one of them in common."""
    scale = UNITS[number.unit][1] if number.unit else 1
    return {f"{number.value:.9g}", f"{number.value * scale:.9g}"}
