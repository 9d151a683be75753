"""What a model checks: does the report say each fact, and do the facts support each sentence?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...models import Model, watcher
from ...text import length
from ..questions import Answer, ask
from .details import Piece
from .draft import Draft, ReportProblem
from .exact import follows

Says = Callable[[str, str], Answer]  # does this text say this claim?
MOST_WORDS = 150  # of the text that a claim is held against; of a longer one, the nearest sentences are used


@dataclass(frozen=True)
class Asked:
    """One line of a checklist. The claim is a fact, or else the report's sentence at `span`."""

    claim: str
    answer: Answer
    span: tuple[int, int] | None = None


def reader_for(model: Model) -> Says:
    """The entailment model, if this model has its help. Else the model itself, asked yes or no."""

    def says(text: str, claim: str) -> Answer:
        if model.has_reader(f"{text} {claim}"):
            reply = model.entails(text, claim)
            odds = reply.odds["entailment"]
            return Answer(odds >= 0.5, odds, reply, contradicted=reply.odds["contradiction"] >= 0.5)
        return ask(model, "says", text=text, claim=claim)

    return says


def checklist(text: str, facts: Sequence[str], says: Says) -> list[Asked]:
    """A question for each fact, then one for each sentence. What is copied word for word needs no model."""
    draft, asked = Draft(text, facts), []
    for done, piece in enumerate(pieces := [*draft.facts, *draft.body], 1):
        if piece in draft.facts:
            asked.append(Asked(piece.text, _is_said(draft, piece, says)))
        else:
            asked.append(Asked(piece.text, _is_supported(draft, piece, says), piece.span))
        if any(line.answer.reply and line.answer.reply.origin == "live" for line in asked):
            watcher().progress("Checking", done, len(pieces), " questions")
    return asked


def meaning_problems(draft: Draft, asked: Sequence[Asked]) -> list[ReportProblem]:
    problems, faults = [], [line for line in asked if line.answer.yes is False]
    unsaid = [Piece(line.claim) for line in faults if not line.span]
    for line in faults:
        if not line.span:
            problems.append(draft.problem("missing_fact", None, Piece(line.claim)))
        elif line.answer.contradicted:
            sentence = Piece(line.claim)  # it may hold several facts, and the one that it fails to say is at fault
            fact = max((fact for fact in unsaid if sentence.shares(fact)), key=sentence.shares, default=None)
            problems.append(draft.problem("contradiction", line.span, fact or draft.nearest_fact(sentence)))
        else:
            problems.append(draft.problem("unsupported", line.span))
    return problems


def _is_said(draft: Draft, fact: Piece, says: Says) -> Answer:
    if draft.copies(fact) or not draft.sentences:
        return Answer(bool(draft.sentences))
    return says(_nearest(draft.sentences, fact), fact.text)


def _is_supported(draft: Draft, sentence: Piece, says: Says) -> Answer:
    """No model is trusted with a sum. A figure that code has worked out is added to the facts."""
    if draft.is_copied(sentence):
        return Answer(True)
    sums = [n for n in sentence.numbers if not draft.known.gives(n) and follows(n, draft.known)]
    facts = _nearest(draft.facts, sentence) + "".join(f" That makes {sentence.quote(number)}." for number in sums)
    answer, parts = says(facts, sentence.text), draft.clauses(sentence)
    if answer.yes is False and not answer.contradicted and len(parts) > 1:  # it may only join several facts
        each = [says(facts, part.text) for part in parts if length(part.text) > 2]
        if each and all(one.yes for one in each):
            return min(each, key=lambda one: one.probability or 0)
    return answer


def _nearest(pieces: Sequence[Piece], claim: Piece) -> str:
    chosen, words = set(), 0.0
    for piece in sorted(pieces, key=lambda piece: -piece.shares(claim)):
        if words < MOST_WORDS:
            chosen.add(piece)
            words += length(piece.text)
    texts = (piece.text for piece in pieces if piece in chosen)
    return " ".join(f"{text}." if text[-1].isalnum() else text for text in texts)
