"""From messy notes to a list of facts. The model only proposes them: you edit and approve the list."""

from dataclasses import dataclass

from ..checks.report.details import Piece
from ..errors import ThinkTwiceError
from ..language import language_of
from ..models import Model, Reply, few_shot
from ..shown import Shown
from ..text import MARKER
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
        raise ThinkTwiceError(f"Give the notes as text, of 1 to {MOST_CHARACTERS:,} characters. Split longer ones.")
    words = WORDING[language_of(notes)]["notes"]
    reply = model.chat(few_shot(words["instruction"], words["examples"], notes))
    lines = (line.strip() for line in MARKER.sub("", reply.text).splitlines())
    facts = [line for line in dict.fromkeys(lines) if line and not line.endswith((":", "："))]
    if reply.fault or not facts:
        raise ThinkTwiceError(f"The model's reply was {reply.fault or 'no list'}. Give fewer notes at a time.")
    theirs, ours = Piece(notes), Piece("\n".join(facts))
    return Proposed(facts, _lacking(ours, theirs), _lacking(theirs, ours), reply)


def _lacking(text: Piece, other: Piece) -> tuple[str, ...]:
    """The numbers and dates of a text that the other does not have."""
    numbers = [text.quote(number) for number in text.numbers if not other.gives(number)]
    dates = [text.text[slice(*span)] for date, span in text.dates.items() if date not in other.dates]
    return tuple(dict.fromkeys(numbers + dates))
