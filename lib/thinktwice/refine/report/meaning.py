"""What the judge checks: is each fact said, is each sentence backed, is any filler, and does the main point lead?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...judge import NO, UNSURE, YES, Verdict, ask
from ...language import phrase, translate
from ...models import Model
from ...text import Span, length
from .details import Piece
from .draft import Draft, ReportProblem
from .exact import derived

MOST_WORDS = 150  # of the text that a claim is held against; of a longer one, the nearest sentences are used
FAULTS = {  # for each question: the answer that passes, the fault if it gets the other one, and the fault if unsure
    "says": ("yes", "missing_fact", "unsure_fact"),
    "backed": ("yes", "unsupported", "unsure_backed"),
    "filler": ("no", "filler", "unsure_filler"),
    "leads": ("yes", "conclusion_not_first", "unsure_opening"),
}


@dataclass(frozen=True)
class Asked:
    """One line of a checklist. The claim is a fact, a point of a rubric, or the report's sentence at `span`."""

    question: str
    claim: str
    verdict: Verdict
    span: Span | None = None


def checklist(model: Model | None, draft: Draft, exact: Sequence[ReportProblem]) -> Iterator[Asked]:
    """What is copied word for word needs no model, and what code has already faulted is not asked about."""
    if not draft.body:
        return

    def judge(question: str, **fields: str) -> Verdict:
        if not model:
            return UNSURE
        return ask(model, question, **fields)

    def is_said(fact: Piece) -> Verdict:
        for text in _passages(draft.body, fact):
            verdict = judge("says", text=text, claim=fact.text)
            if verdict.yes:
                break
        return verdict

    def is_backed(sentence: Piece) -> Verdict:
        for facts in _passages(draft.facts, sentence):
            verdict = judge("backed", facts=facts + _sums(draft, sentence), sentence=sentence.text)
            if verdict.yes:
                break
        return verdict

    def gives_a_fact(sentence: Piece) -> bool:
        fact = draft.nearest_fact(sentence)
        return sentence.shares(fact) > 0 and judge("says", text=sentence.text, claim=fact.text).yes

    faulted = {problem.fact for problem in exact}
    for fact in draft.facts:
        if draft.copies(fact):
            yield Asked("says", fact.text, YES)
        elif fact.text not in faulted:
            yield Asked("says", fact.text, is_said(fact))

    opening = draft.body[0]
    if draft.is_copied(opening):
        leads = YES if draft.copies_main_point(opening) else NO
    else:
        leads = judge("leads", main=draft.main.text, sentence=opening.text)
    yield Asked("leads", opening.text, leads, opening.span)

    claims = []
    for sentence in draft.body:
        if draft.is_copied(sentence):
            continue
        is_conclusion = sentence is opening and leads.yes
        has_detail = draft.known.gives_a_number_of(sentence) or any(map(sentence.mentions, draft.owners))
        if not (is_conclusion or has_detail or gives_a_fact(sentence)):
            filler = judge("filler", sentence=sentence.text)
            yield Asked("filler", sentence.text, filler, sentence.span)
            if filler.yes:
                continue
        claims.append(sentence)

    faulted_places = {place for problem in exact if problem.span for place in range(*problem.span)}
    for sentence in claims:
        if faulted_places.isdisjoint(range(*sentence.span)):
            yield Asked("backed", sentence.text, is_backed(sentence), sentence.span)


def meaning_problems(draft: Draft, asked: Sequence[Asked]) -> Iterator[ReportProblem]:
    """An unsure verdict is no pass. A question that got no answer at all leaves the meaning unchecked instead."""
    for line in asked:
        passing, fault, doubt = FAULTS[line.question]
        if line.verdict.answer == passing or line.verdict.unread:
            continue
        kind = doubt if line.verdict.unsure else fault
        fact = None
        if line.question == "says":
            fact = Piece(line.claim)
        elif line.question == "leads":
            fact = draft.main
        yield draft.problem(kind, line.span, fact)


def _sums(draft: Draft, sentence: Piece) -> str:
    """No model is trusted with a sum. A figure that code has worked out is added to the facts."""
    sums = ""
    for number in derived(draft, sentence):
        worked_out = phrase("That makes {amount}.", amount=sentence.quote(number))
        sums += " " + translate(draft.language, worked_out.template, worked_out.values)
    return sums


def _passages(pieces: Sequence[Piece], claim: Piece) -> list[str]:
    """What to hold a claim against. First only the pieces that it is about, as others distract the judge. Then all."""
    wanted, chosen = claim.marks, set()
    for piece in sorted(pieces, key=lambda piece: -len(piece.marks & claim.marks)):
        if piece.marks & wanted:
            chosen.add(piece)
            wanted = wanted - piece.marks
    few = [piece for piece in pieces if piece in chosen]
    return list(dict.fromkeys([_nearest(few or pieces, claim), _nearest(pieces, claim)]))


def _nearest(pieces: Sequence[Piece], claim: Piece) -> str:
    chosen, words = set(), 0.0
    for piece in sorted(pieces, key=lambda piece: -piece.shares(claim)):
        if words >= MOST_WORDS:
            break
        chosen.add(piece)
        words += length(piece.text)
    texts = [piece.text for piece in pieces if piece in chosen]
    return " ".join(f"{text}." if text[-1].isalnum() else text for text in texts)
