"""Concision: the result comes first, and every sentence brings a fact."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ...text import Span, length
from .draft import Draft, Problem, share
from .lexicon import FILLER, LISTS, NEUTRAL, VAGUE, any_of
from .reading import Passage, weight

_SUMMARY_LABEL = re.compile(any_of(LISTS["summary_labels"]))


def _stock_phrases(draft: Draft, passage: Passage) -> list[Span]:
    found = FILLER.finditer(draft.plain, *passage.span)
    return [phrase.span() for phrase in found if phrase[0].lower() not in draft.facts.text.lower()]


def _is_summary(draft: Draft, sentence: Passage) -> bool:
    """Whether a sentence is short, on the topic and adds little of its own."""
    known = weight(sentence.words & draft.facts.known - NEUTRAL)
    other = weight(sentence.words - draft.facts.known - NEUTRAL)
    return length(sentence.text) <= 25 and known >= max(2, 2 * other) and not _stock_phrases(draft, sentence)


def _is_detail(draft: Draft, sentence: Passage) -> bool:
    """Whether a sentence only completes its neighbour, as "Owner: Ana" does."""
    if sentence.of("date") or sentence.numbers:
        return weight(sentence.words - draft.facts.known - NEUTRAL) < 2
    claimed = any(sentence.words & claim.words for claim in draft.facts.claims)
    return bool(sentence.of("owner")) and not claimed and draft.new_words(sentence) < 2


def _padding(draft: Draft, sentence: Passage) -> Iterator[Problem]:
    """Parts of a sentence that no fact accounts for. Specific ones are unsupported, vague ones filler."""
    if not draft.said[sentence] and not _is_detail(draft, sentence):
        if draft.new_words(sentence) >= 2 and not _stock_phrases(draft, sentence):
            yield draft.problem("unsupported", "accuracy", sentence.span)
        else:
            yield draft.problem("filler", "concision", sentence.span)
        return
    for clause in sentence.clauses:
        new, phrases = draft.new_words(clause), _stock_phrases(draft, clause)
        backed = clause.numbers or any(draft.states(clause, claim) for claim in draft.facts.claims)
        if not backed and (phrases or weight(clause.words & VAGUE - draft.facts.known) >= 2 > new):
            yield draft.problem("filler", "concision", clause.span)
        elif phrases:
            yield from (draft.problem("filler", "concision", span) for span in phrases)
        elif new >= (6 if backed else 2) and share(draft.facts.known, clause.words - NEUTRAL) < 0.5:
            yield draft.problem("unsupported", "accuracy", clause.span)


def _repeats(draft: Draft) -> Iterator[Problem]:
    """Sentences that state a claim again and add nothing from the facts. A leading summary is exempt."""
    seen: dict[object, set[str]] = {}
    for sentence in draft.body:
        claims = draft.said[sentence]
        given = {token.key for token in sentence.tokens if token.kind != "glue"}
        parts = {
            claim: given & (claim.words | {t.key for t in claim.passage.tokens if t.kind != "word"}) for claim in claims
        }
        if claims and all(claim in seen and parts[claim] <= seen[claim] for claim in claims):
            yield draft.problem("repeat", "concision", sentence.span, claims[0])
        if sentence is draft.body[0] and length(sentence.text) <= 30:
            labelled = _SUMMARY_LABEL.search(draft.plain, 0, sentence.span[0] + 14)
            spelled_out = len(claims) > 1 and all(len(draft.stating(claim)) > 1 for claim in claims)
            if (labelled or spelled_out) and not any(s.words == sentence.words for s in draft.body[1:]):
                continue
        for claim in claims:
            seen[claim] = seen.get(claim, set()) | parts[claim]


def _echoes(draft: Draft, sentence: Passage) -> Iterator[Problem]:
    """Clauses that a sentence has twice."""
    seen = set()
    for clause in sentence.clauses:
        content = frozenset(token.key for token in clause.tokens if token.kind != "glue")
        if len(content) > 2 and content in seen:
            yield draft.problem("repeat", "concision", clause.span)
        seen.add(content)


def _opening(draft: Draft, first: Passage) -> Iterator[Problem]:
    """The first sentence must be a summary, or reach a fact within ten words."""
    lead = min(draft.facts.claims, key=lambda claim: claim.is_action)
    if draft.said[first]:
        preamble = list(takewhile(lambda c: not c.numbers and share(draft.facts.known, c.words) < 0.5, first.clauses))
        if sum(length(clause.text) for clause in preamble) > 10 and len(preamble) < len(first.clauses):
            yield draft.problem("conclusion_not_first", "concision", (first.span[0], preamble[-1].span[1]), lead)
        yield from _padding(draft, first)
    elif not (_is_summary(draft, first) and any(draft.said.values())):
        yield draft.problem("conclusion_not_first", "concision", first.span, lead)
        yield from (problem for problem in _padding(draft, first) if problem.kind == "filler")


def check_concision(draft: Draft) -> list[Problem]:
    problems = [draft.problem("filler", "concision", s.span, template="word_list") for s in draft.word_lists]
    problems += _repeats(draft)
    for sentence in draft.body:
        problems += _opening(draft, sentence) if sentence is draft.body[0] else _padding(draft, sentence)
        problems += _echoes(draft, sentence)
    unsupported = [problem for problem in problems if problem.kind == "unsupported"]
    if sum(length(problem.words) for problem in unsupported) > 20:
        problems.append(draft.problem("filler", "concision", unsupported[0].span, template="too_long"))
    headings = [s for s in draft.said if s not in draft.body]
    spare = headings[len(draft.facts.claims) + 4 :]
    return problems + [draft.problem("filler", "concision", heading.span) for heading in spare]
