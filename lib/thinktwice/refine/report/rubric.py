"""The rubric: accuracy, concision and action items, each from 0 to 3.

>>> check = check_report("Ana will call by Monday.", ["Ana will call by Friday."])
>>> [problem.kind for problem in check.problems], check.meaning_checked
(['contradiction', 'no_deadline'], False)
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import ThinkTwiceError
from ...language import phrase, t
from ...models import Model, as_they_come
from ...shown import Shown
from ...text import sentences
from . import exact
from .draft import Draft, ReportProblem, claims
from .meaning import Asked, checklist, meaning_problems

CRITERIA = ("accuracy", "concision", "action_items")
FALSE = {"invented_number", "invented_name", "contradiction"}  # each costs 2 marks, and any other problem 1
MOST_FACTS = 100
MOST_CHARACTERS = 20_000


@dataclass(frozen=True, repr=False)
class ReportCheck(Shown):
    """A report, its score on each criterion, the problems that cost points, and the questions asked of a model."""

    text: str
    scores: dict[str, int]
    problems: tuple[ReportProblem, ...]
    asked: tuple[Asked, ...] = ()
    meaning_checked: bool = False  # if not, the scores are only the most that the report could get

    @property
    def total(self) -> int:
        return sum(self.scores.values())

    def __str__(self) -> str:
        if self.meaning_checked:
            return f"{self.total}/9"
        return phrase("at most {total}/9, meaning not checked", total=self.total)


def check_report(text: str, facts: Sequence[str], model: Model | None = None) -> ReportCheck:
    """Score an English or Chinese report against its facts, of which the first is the main point.

    Code checks the numbers, dates and names. Meaning needs a `model`.
    """
    draft = Draft(text, _usable(text, facts))
    found = [
        *exact.misplaced_details(draft),
        *exact.swapped_numbers(draft),
        *exact.invented_details(draft),
        *exact.missing_details(draft),
        *exact.padding(draft),
    ]
    if not draft.body:
        found = [draft.problem("missing_fact", None, fact) for fact in draft.facts]
    asked = as_they_come(checklist(model, draft, found))
    problems = _distinct([*found, *meaning_problems(draft, asked)])
    problems.sort(key=lambda problem: (CRITERIA.index(problem.criterion), problem.span or (-1, -1)))
    checked = bool(model) and not any(line.verdict.unread for line in asked)
    return ReportCheck(text, _scores(draft, problems), tuple(problems), tuple(asked), checked)


def _distinct(problems: list[ReportProblem]) -> list[ReportProblem]:
    """The exact problems come first. Another about the same missing fact, or the same false words, adds nothing."""
    kept = []
    missing = set()
    faulted = set[int]()
    for problem in problems:
        places = range(*problem.span) if problem.span and problem.criterion == "accuracy" else ()
        if not faulted.isdisjoint(places) or (problem.kind == "missing_fact" and problem.fact in missing):
            continue
        faulted.update(places)
        if not problem.span:
            missing.add(problem.fact)
        kept.append(problem)
    return kept


def _scores(draft: Draft, problems: list[ReportProblem]) -> dict[str, int]:
    """Each part starts at 3, and loses marks for its problems. An empty report gets nothing."""
    scores = dict.fromkeys(CRITERIA, 3 if draft.body else 0)
    for problem in problems:
        cost = 2 if problem.kind in FALSE else 1
        scores[problem.criterion] = max(scores[problem.criterion] - cost, 0)
    if not scores["accuracy"] and not any(fact.is_action for fact in draft.facts):
        scores["action_items"] = 0  # a week with no actions gives no free marks to a report that is all wrong
    return scores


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
    size = max(len(text), sum(map(len, facts)))
    if size > MOST_CHARACTERS or sum(len(claims(fact)) for fact in facts) > MOST_FACTS:  # a fact may bundle several
        raise ThinkTwiceError(
            t(
                "The limit is {most} facts, and {size:,} characters each for the facts and the report. Check one "
                "section at a time.",
                most=MOST_FACTS,
                size=MOST_CHARACTERS,
            )
        )
    usable = list(dict.fromkeys(fact.strip() for fact in facts if sentences(fact)))
    if not usable:
        raise ThinkTwiceError(t("There are no facts to check against. Give at least one, as a sentence."))
    return usable
