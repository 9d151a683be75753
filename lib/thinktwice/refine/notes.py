"""From messy notes to a list of facts, one decision at a time. The model only proposes them: you approve the list."""

import re
from dataclasses import dataclass
from typing import Any

from ..errors import ThinkTwiceError
from ..judge import ask
from ..language import language_of, t
from ..models import Model, Reply, collecting, few_shot, fill
from ..shown import Shown
from ..text import HAN, sentences
from .report.details import Piece
from .task import WORDING

MOST_CHARACTERS = 2000
COUNTED = re.compile(rf"\d ?({HAN})")  # the 单 of 46单, which is too short to count as a word
MOST_CANDIDATES = 3  # earlier facts that a line is held against, to see whether it corrects one


@dataclass(frozen=True, repr=False)
class Proposed(Shown):
    facts: list[str]
    added: tuple[str, ...]  # numbers and dates of the facts that the notes do not have
    dropped: tuple[str, ...]  # those of the notes that no fact has; one that was corrected belongs here
    small_talk: tuple[str, ...]  # the lines that were left out
    replies: tuple[Reply, ...]

    def __str__(self) -> str:
        return "\n".join(self.facts)


def facts_from_notes(model: Model, notes: str) -> Proposed:
    """Leave out small talk, let a later correction win, and spell out shorthand. Where unsure, a line is kept."""
    if not isinstance(notes, str) or not 0 < len(notes.strip()) <= MOST_CHARACTERS:
        raise ThinkTwiceError(
            t("Give the notes as text, of 1 to {most:,} characters. Split longer ones.", most=MOST_CHARACTERS)
        )
    model.require_reading(notes)
    words = WORDING[language_of(notes)]["notes"]
    facts: list[str] = []
    small_talk = []
    with collecting() as replies:
        for line in _lines(notes):
            if ask(model, "chatter", line=line).yes:
                small_talk.append(line)
                continue
            for old in _nearest(facts, line):
                if new := _corrected(model, words["correct"], old, line):
                    facts[facts.index(old)] = new
                    break
            else:
                facts.append(_spell_out(model, words["spell_out"], line))
    written = "\n".join(facts)
    added, dropped = _lacking(written, notes), _lacking(notes, written)
    return Proposed(list(dict.fromkeys(facts)), added, dropped, tuple(small_talk), tuple(replies))


def _lines(notes: str) -> list[str]:
    """Each sentence of each line. The stop of a short form, as in "est. $40", ends no sentence."""
    lines: list[str] = []
    for line in notes.splitlines():
        for number, (start, end) in enumerate(sentences(line)):
            sentence = line[start:end]
            if number and not Piece(sentence).words:
                lines[-1] += f" {sentence}"
            else:
                lines.append(sentence)
    return lines


def _nearest(facts: list[str], line: str) -> list[str]:
    """The facts that a line is likeliest to correct: those that share most with it, and of equals the latest."""
    ranked = sorted(facts, key=lambda fact: _overlap(Piece(fact), Piece(line)))
    return ranked[::-1][:MOST_CANDIDATES]


def _overlap(fact: Piece, line: Piece) -> float:
    same_things = set(COUNTED.findall(fact.text)) & set(COUNTED.findall(line.text))
    return fact.shares(line) + fact.gives_a_number_of(line) + len(same_things) + len(fact.dates & line.dates)


def _corrected(model: Model, step: dict[str, Any], fact: str, line: str) -> str | None:
    """The fact as the line corrects it. None if it does not, or if a number or a date came from nowhere."""
    verdict = ask(model, "corrects", fact=fact, line=line)
    subject = Piece(fact).words
    if verdict.no or verdict.unread or (verdict.unsure and not subject & Piece(line).words):
        return None
    examples = [(fill(step["ask"], fact=old, line=later), new) for old, later, new in step["examples"]]
    reply = model.chat(few_shot(step["instruction"], examples, fill(step["ask"], fact=fact, line=line)))
    new = reply.text
    if reply.fault or new == fact or len(_lines(new)) > 1 or _lacking(new, f"{fact}\n{line}"):
        return None
    if subject and not subject & Piece(new).words:  # that is another fact, and this one is lost
        return None
    return new


def _spell_out(model: Model, step: dict[str, Any], line: str) -> str:
    """The line as a sentence. If that changes a number, a date or the meaning, the line stays as it was typed."""
    reply = model.chat(few_shot(step["instruction"], step["examples"], line))
    new = reply.text
    if reply.fault or "\n" in new or _lacking(line, new) or _lacking(new, line):
        return line
    return new if ask(model, "backed", facts=line, sentence=new).yes else line


def _lacking(text: str, other: str) -> tuple[str, ...]:
    """The numbers and dates of a text that the other does not have. In notes, "mon" is a date too."""
    ours, theirs = Piece(text), Piece(other)
    numbers = [ours.quote(number) for number in ours.numbers if not theirs.gives(number)]
    known = theirs.dates | Piece(other.title()).dates
    dates = [text[slice(*span)] for date, span in ours.date_spans.items() if date not in known]
    return tuple(dict.fromkeys(numbers + dates))
