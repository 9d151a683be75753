"""From messy notes to a list of facts. The model only proposes them: you edit and approve the list."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ..checks.report.details import Piece
from ..errors import ThinkTwiceError
from ..language import language_of, retell, t
from ..models import Message, Model, Reply, few_shot
from ..shown import Shown
from ..text import MARKER, sentences
from .checks import WORDING

MOST_CHARACTERS = 2000


@dataclass(frozen=True, repr=False)
class Proposed(Shown):
    facts: list[str]
    added: tuple[str, ...]  # numbers and dates of the facts that the notes do not have
    dropped: tuple[str, ...]  # those of the notes that no fact has; one that was corrected belongs here
    reply: Reply

    def __str__(self) -> str:
        return "\n".join(self.facts)


def facts_from_notes(model: Model, notes: str) -> Proposed:
    """Spell out shorthand, leave out small talk, and let a later correction win."""
    if not isinstance(notes, str) or not 0 < len(notes.strip()) <= MOST_CHARACTERS:
        raise ThinkTwiceError(
            t("Give the notes as text, of 1 to {most:,} characters. Split longer ones.", most=MOST_CHARACTERS)
        )
    model.require_reading(notes)
    words = WORDING[language_of(notes)]["notes"]
    reply = _line_by_line(model, notes) if model.has_reader(notes) else model.chat(_prompt(words, notes))
    lines = (line.strip() for line in MARKER.sub("", reply.text).splitlines())
    facts = [line for line in dict.fromkeys(lines) if line and not line.endswith((":", "："))]
    if reply.fault or not facts:
        raise ThinkTwiceError(
            t("The model's reply was {fault}. Give fewer notes at a time.", fault=retell(reply.fault or "no list"))
        )
    theirs, ours = Piece(notes), Piece("\n".join(facts))
    return Proposed(facts, _lacking(ours, theirs), _lacking(theirs, ours), reply)


def _line_by_line(model: Model, notes: str) -> Reply:
    """Given all the notes at once, an embedded model mixes them up. So it is given one at a time.

    It also swaps names and things for others. A rewrite that loses a word gives way to the note as it was typed.
    """
    steps, facts = WORDING["en"]["note"], list[str]()
    for start, end in sentences(notes) or [(0, len(notes))]:
        note = notes[start].upper() + notes[start + 1 : end]
        reply = model.chat(_prompt(steps["rewrite"], note))
        if reply.text.lower().startswith("correction") and facts:
            old = max(reversed(facts), key=lambda fact: len(_words(fact) & _words(note)))
            new = model.chat(_prompt(steps["correct"], f"Fact: {old}\nLater: {note}")).text
            if 0 < len(_lost(old, new)) <= 2 and not _invented(new, f"{old} {note}"):
                facts[facts.index(old)] = new
            else:
                facts.append(note)
        elif not reply.text.lower().startswith("small talk"):
            facts.append(note if _lost(note, reply.text) or _lacking(Piece(reply.text), Piece(note)) else reply.text)
    return replace(reply, text="\n".join(facts), truncated=False)


def _lost(text: str, rewrite: str) -> set[str]:
    return {short for short in _words(text) if not any(_spells(short, word) for word in _words(rewrite))}


def _invented(rewrite: str, text: str) -> set[str]:
    return {word for word in _words(rewrite, 4) if not any(_spells(short, word) for short in _words(text, 1))}


def _spells(short: str, word: str) -> bool:
    """Shorthand keeps a word's first letter and the order of the rest, as "wk" does of "week"."""
    return short == word or (short.isalpha() and bool(re.match(r"\w*".join(short[:5]), word)))


def _words(text: str, shortest: int = 3) -> set[str]:
    return set(re.findall(rf"\d+(?:[.,]\d+)*|[^\W\d]{{{shortest},}}", text.lower()))


def _prompt(step: dict[str, Any], text: str) -> list[Message]:
    return few_shot(step["instruction"], step["examples"], text)


def _lacking(text: Piece, other: Piece) -> tuple[str, ...]:
    """The numbers and dates of a text that the other does not have."""
    numbers = [text.quote(number) for number in text.numbers if not other.gives(number)]
    dates = [text.text[slice(*span)] for date, span in text.dates.items() if date not in other.dates]
    return tuple(dict.fromkeys(numbers + [date for date in dates if date[:3].lower() not in _words(other.text)]))
