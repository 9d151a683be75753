"""The rubric: accuracy, concision and action items, each from 0 to 3.

>>> check = check_report("Ana will call by Monday.", ["Ana will call by Friday."])
>>> [problem.kind for problem in check.problems], check.meaning_checked
(['contradiction', 'no_deadline'], False)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...errors import ThinkTwiceError
from ...language import t
from ...models import Model
from ...shown import Shown
from ...text import length, sentences
from . import exact
from .draft import Draft, ReportProblem
from .meaning import Asked, checklist, meaning_problems, reader_for

CRITERIA = ("accuracy", "concision", "action_items")
FALSE = {"invented_number", "invented_name", "contradiction"}
MOST_FACTS, MOST_CHARACTERS = 100, 20_000


@dataclass(frozen=True, repr=False)
class ReportCheck(Shown):
    """A report, its score on each criterion, the problems that cost points, and the questions asked of a model."""

    text: str
    scores: dict[str, int]
    problems: tuple[ReportProblem, ...]
    asked: tuple[Asked, ...] = ()

    @property
    def total(self) -> int:
        return sum(self.scores.values())

    @property
    def meaning_checked(self) -> bool:
        """If not, even 9 of 9 says only that the numbers, dates and names are right."""
        return bool(self.asked) and all(line.answer.yes is not None for line in self.asked)

    def __str__(self) -> str:
        return f"{self.total}/9" + ("" if self.meaning_checked else ", meaning not checked")


def check_report(text: str, facts: Sequence[str], model: Model | None = None) -> ReportCheck:
    """Score an English or Chinese report against the facts that it should give. Meaning needs a `model`."""
    facts = _usable(text, facts)
    draft, asked = Draft(text, facts), checklist(text, facts, reader_for(model)) if model else []
    found = [
        *exact.misplaced_details(draft),
        *exact.swapped_numbers(draft),
        *exact.invented_details(draft),
        *exact.missing_details(draft),
        *exact.padding(draft),
        *meaning_problems(draft, asked),
    ]
    problems = _distinct([*found, *_off_topic(draft, asked)])
    scores = (_accuracy(draft, problems), _concision(draft, problems), _actions(draft, problems))
    problems.sort(key=lambda problem: (CRITERIA.index(problem.criterion), problem.span or (-1, -1)))
    return ReportCheck(text, dict(zip(CRITERIA, scores, strict=True)), tuple(problems), tuple(asked))


def _off_topic(draft: Draft, asked: Sequence[Asked]) -> Iterator[ReportProblem]:
    """Sentences that give no fact. Where no model has answered, a fact counts as given if a third of its words are."""
    said = {line.claim: line.answer.yes for line in asked if not line.span}
    giving = set()
    for fact in draft.facts:
        in_words = draft.copies(fact) or draft.whole.shares(fact) >= 1 / 3 or any(map(draft.whole.gives, fact.numbers))
        if said.get(fact.text) is None and not in_words:
            yield draft.problem("missing_fact", None, fact)
        elif said.get(fact.text) is not False:
            giving.add(max(draft.body, key=lambda sentence: sentence.shares(fact), default=None))
    for sentence in draft.body:
        part_of_fact = len(sentence.words) > 2 and draft.nearest_fact(sentence).shares(sentence) == 1
        if not (sentence in giving or part_of_fact or draft.is_copied(sentence) or exact.has_detail(draft, sentence)):
            yield draft.problem("filler", sentence.span)
            if sentence is draft.body[0] and draft.known.shares(sentence) <= 0.25:  # else it may be a summary
                yield draft.problem("conclusion_not_first", sentence.span, min(draft.facts, key=lambda f: f.is_action))


def _distinct(problems: list[ReportProblem]) -> list[ReportProblem]:
    """The exact problems come first. A vaguer one about the same fact or the same words adds nothing."""
    kept: list[ReportProblem] = []
    for new in problems:
        for old in kept:
            nested = old.span and new.span and old.span[0] < new.span[1] and new.span[0] < old.span[1]
            same_fact = not (old.span or new.span) and old.fact == new.fact and new.kind == "missing_fact"
            if same_fact or (nested and old.criterion == new.criterion == "accuracy"):
                break
        else:
            kept.append(new)
    return kept


def _accuracy(draft: Draft, problems: list[ReportProblem]) -> int:
    """A false detail costs 2 and an added claim 1. Leaving out some results costs 1, most 2, and all of them 3."""
    missing = {p.fact for p in problems if not p.span and p.criterion == "accuracy"}
    results = [fact for fact in draft.facts if not fact.is_action]
    left_out = bool(missing) + (len(missing) > max(1, len(results) / 2)) + (1 < len(missing) >= len(results))
    added = sum(2 if p.kind in FALSE else p.kind == "unsupported" for p in problems)
    return max(0, 3 - left_out - added) if draft.body else 0


def _concision(draft: Draft, problems: list[ReportProblem]) -> int:
    """Any waste costs 1, a weak opening or a leftover 1 more, and so does wasting over half of the words."""
    kinds = {problem.kind for problem in problems if problem.criterion == "concision"}
    wasted = sum(length(p.words) for p in problems if p.kind in ("filler", "repeat"))
    lost = bool(kinds) + bool(kinds - {"filler", "repeat"}) + (2 * wasted > length(draft.text))
    return 3 - lost if draft.body else 0


def _actions(draft: Draft, problems: list[ReportProblem]) -> int:
    """By the share of actions that are whole. A week with no actions is marked on all of its facts."""
    wanted = {fact.text for fact in draft.facts if fact.is_action}
    lacking = {problem.fact for problem in problems if not problem.span or problem.kind == "contradiction"}
    if not wanted:
        return 3 if draft.body and 2 * len(lacking) <= max(len(draft.facts), 2) else 0
    share = len(wanted & lacking) / len(wanted)
    faults = sum(problem.criterion == "action_items" for problem in problems)
    return 3 if not share else 2 if share <= 0.5 else 1 if share < 1 or faults <= len(wanted) else 0


def _usable(text: object, facts: object) -> list[str]:
    if not isinstance(text, str):
        raise ThinkTwiceError(f"The report must be text, not {type(text).__name__}. Pass a string, such as reply.text.")
    if isinstance(facts, str):
        raise ThinkTwiceError("The facts are one string. Pass a list of them, such as facts.splitlines().")
    if not isinstance(facts, list | tuple):
        raise ThinkTwiceError(f"The facts must be a list, not {type(facts).__name__}. Pass a list of strings.")
    for number, fact in enumerate(facts, 1):
        if not isinstance(fact, str):
            raise ThinkTwiceError(f"Fact {number} is {type(fact).__name__}, not text. Write it as a sentence.")
    if len(facts) > MOST_FACTS or max(len(text), sum(map(len, facts))) > MOST_CHARACTERS:
        raise ThinkTwiceError(
            t(
                "The limit is {most} facts, and {size:,} characters each for the facts and the report. Check one "
                "section at a time.",
                most=MOST_FACTS,
                size=MOST_CHARACTERS,
            )
        )
    if not (usable := list(dict.fromkeys(fact.strip() for fact in facts if sentences(fact)))):
        raise ThinkTwiceError(t("There are no facts to check against. Give at least one, as a sentence."))
    return usable
