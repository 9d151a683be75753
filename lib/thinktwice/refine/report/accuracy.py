"""Accuracy: every fact is there, and nothing is invented or changed."""

import math
import re
from collections.abc import Iterator

from ...text import Number
from .draft import Draft, Problem, share
from .facts import Claim
from .lexicon import GLUE, HAN, LISTS, NEGATION, NEUTRAL, OPPOSITE, UNDOING, VAGUE, key, stem
from .reading import Passage, weight

_CAPITALISED = re.compile(r"(?<![A-Za-z\d'])[A-Z][A-Za-zÀ-ž\d]+(?: [A-Z][a-zà-ž]+)*")
_ACTS = re.compile(
    r" (?:will|said|says|owns|reported|confirmed|approved|helped|agreed|(?:from|and) [A-Z]\w*)\b"
    r"| \([A-Za-z]+\)"
)
_SURNAME = f"[{LISTS['surnames'][0]}]"
_CHINESE_NAME = re.compile(
    rf"(?:(?<!{HAN})|(?<=[由和与请及同])|(?<=感谢))(?:[小老]{_SURNAME}|{_SURNAME}(?:经理|总监|主任|老师|总|工)"
    rf"|{_SURNAME}{HAN}{{1,2}}?(?=[()]|将|负责|表示|协助|确认|已|会|[在于]?[本下]?(?:周|星期)[一二三四五六日]))"
)


def _missing(draft: Draft) -> Iterator[Problem]:
    for claim in draft.facts.claims:
        found = draft.stating(claim)
        if not found and not claim.is_action:
            others = any(draft.stating(c) for c in draft.facts.claims if c.fact == claim.fact)
            template = "missing_part" if others else ""
            yield draft.problem("missing_fact", "accuracy", None, claim, template, claim.passage.text)
        elif found:
            nearby = [s for before, s in zip(draft.body, draft.body[1:], strict=False) if before in found]
            for number in claim.numbers:
                article = claim.fact[number.span[0] : number.end] in ("one", "一")
                if not article and not any(sentence.gives(number) for sentence in found + nearby):
                    detail = claim.fact[number.span[0] : number.end]
                    yield draft.problem("missing_fact", "accuracy", None, claim, "missing_part", detail)


def _rival(draft: Draft, clause: Passage, sources: list[Claim]) -> Claim | None:
    """A claim that fits the clause better than those its number comes from, and has another number."""
    for rival in draft.facts.claims:
        if rival.numbers and rival not in sources and not any(clause.gives(n) for n in rival.numbers):
            fits = all(
                weight(clause.words & rival.words - source.words) > weight(clause.words & source.words - rival.words)
                for source in sources
            )
            if fits and share(clause.words, rival.words) >= 0.5:
                return rival
    return None


def _is_start(text: str, number: Number) -> bool:
    """Whether the number is where a change starts, as 5 is in "from 5 to 3"."""
    return bool(re.search(r"(?i)(\bfrom|[从由]) ?\W?$", text[max(0, number.span[0] - 8) : number.span[0]]))


def _is_harmless(draft: Draft, clause: Passage, number: Number) -> bool:
    """Whether this is "one" used as an article, or a count of the actions as in "two fixes"."""
    if number.value <= 1 and not draft.plain[number.span[0] : number.span[1]][-1].isdigit():
        return number.unit in ("", "次", "周", "week")
    following = [token.key for token in clause.of("word") if token.span[0] >= number.end]
    actions = sum(claim.is_action for claim in draft.facts.claims)
    return number.value == actions and not number.unit and bool(NEUTRAL.intersection(following[:2]))


def _wrong_figures(draft: Draft, clause: Passage) -> Iterator[Problem]:
    claims = draft.facts.claims
    for number in clause.numbers:
        span = (number.span[0], number.end)
        sources = [claim for claim in claims if claim.passage.gives(number)]
        if sources:
            turned = _is_start(draft.plain, number) and all(
                any(_is_start(c.fact, n) for n in c.numbers)
                and not any(_is_start(c.fact, n) for n in c.numbers if n.same_amount(number))
                for c in sources
            )
            if rival := sources[0] if turned else _rival(draft, clause, sources):
                yield draft.problem("contradiction", "accuracy", span, rival)
        elif not _is_harmless(draft, clause, number):
            same = [c for c in claims if any(math.isclose(n.value, number.value) for n in c.numbers)]
            if same:
                yield draft.problem("contradiction", "accuracy", span, same[0])
            else:
                yield draft.problem("invented_number", "accuracy", span)
    known = {date for claim in claims for date in claim.passage.keys("date")}
    for date in clause.of("date"):
        if date.key not in known and date.key not in ("today", "next_week"):
            yield draft.problem("invented_number", "accuracy", date.span)


def _reversals(draft: Draft, clause: Passage) -> Iterator[Problem]:
    """The clause negates the claim it is closest to, or uses the opposite word."""

    def closeness(claim: Claim) -> tuple[float, float]:
        words = clause.words | {OPPOSITE[word] for word in clause.words & OPPOSITE.keys()}
        return share(words, claim.words) + any(clause.gives(n) for n in claim.numbers), share(clause.words, claim.words)

    for action in draft.facts.claims:
        undone = clause.words & UNDOING - draft.facts.known and not action.words <= clause.words
        if action.is_action and undone and draft.states(clause, action):
            yield draft.problem("contradiction", "accuracy", clause.span, action)
    claim = max(draft.facts.claims, key=closeness)
    if closeness(claim)[0] < 0.6 or not clause.words & claim.words:
        return
    opposite = any(OPPOSITE.get(word) in clause.words - claim.words for word in claim.words - clause.words)
    negated = bool(clause.of("not")) != bool(claim.passage.of("not"))
    if opposite != negated and (opposite or draft.new_words(clause) < 2):
        yield draft.problem("contradiction", "accuracy", clause.span, claim)


def _invented_names(draft: Draft, sentence: Passage) -> Iterator[Problem]:
    known = {stem(word) for word in re.findall(r"[A-Za-zÀ-ž\d]+", draft.facts.text)}
    ordinary = draft.facts.known | NEUTRAL | VAGUE | {key(w) for w in (*GLUE, *NEGATION, *LISTS["not_names"])}
    words = {token.span[0] for token in sentence.of("word")}
    for found in _CAPITALISED.finditer(draft.plain, *sentence.span):
        new = [
            part
            for part in re.compile(r"\S+").finditer(draft.plain, *found.span())
            if part.start() in words and stem(part[0]) not in known and key(part[0]) not in ordinary
        ]
        if not new:
            continue
        before, after = (
            draft.plain[sentence.span[0] : new[0].start()],
            draft.plain[found.end() : sentence.span[1]],
        )
        opens = not re.search(rf"(?:[A-Za-z\d,&]|{HAN})[ *(]*$|(?i:owner)\W*$", before)
        label = re.match(r"\**:", after)
        person = new[0][0].lower() in LISTS["given_names"] or (
            not label
            and not re.search("(ing|ion|ment|ity|ance|s|ly)$", found[0])
            and (len(new) > 1 or _ACTS.match(after))
        )
        if person or not (opens or label):
            yield draft.problem("invented_name", "accuracy", (new[0].start() if opens else found.start(), found.end()))
    for found in _CHINESE_NAME.finditer(draft.plain, *sentence.span):
        if found.start() in words and found[0] not in draft.facts.text and key(found[0][:2]) not in ordinary:
            yield draft.problem("invented_name", "accuracy", found.span())


def check_accuracy(draft: Draft) -> list[Problem]:
    problems = list(_missing(draft))
    for sentence in draft.said:
        for clause in sentence.clauses:
            problems += _wrong_figures(draft, clause)
            problems += _reversals(draft, clause)
    for sentence in draft.body:
        problems += _invented_names(draft, sentence)
    return problems
