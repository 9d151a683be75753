"""The rubric: from problems to scores."""

from dataclasses import dataclass

from ...errors import ThinkTwiceError
from ...text import length, sentences
from .accuracy import check_accuracy
from .actions import check_actions
from .concision import check_concision
from .draft import Draft, Problem
from .facts import read_facts
from .lexicon import NEUTRAL

CRITERIA = ("accuracy", "concision", "action_items")


@dataclass(frozen=True)
class ReportCheck:
    """A report, its score from 0 to 3 on each criterion, and the problems that cost points."""

    text: str
    scores: dict[str, int]
    problems: tuple[Problem, ...]

    @property
    def total(self) -> int:
        return sum(self.scores.values())


def check_report(text: str, facts: list[str]) -> ReportCheck:
    """Score an English or Chinese report against the facts it should give. Needs no model."""
    draft = Draft(_checked_text(text), read_facts(_checked_facts(facts)))
    action_score, action_problems = check_actions(draft)
    problems = _distinct([*action_problems, *check_accuracy(draft), *check_concision(draft)])
    on_topic = any(draft.said.values()) or any(s.words & draft.facts.known - NEUTRAL for s in draft.sentences)
    if not any(draft.said.values()):
        for criterion in CRITERIA:
            if not any(problem.criterion == criterion for problem in problems):
                problems.append(draft.problem("missing_fact", criterion, None, draft.facts.claims[0], "empty"))
    scores = (_accuracy(draft, problems), _concision(problems), action_score) if on_topic else (0, 0, 0)
    problems.sort(key=lambda problem: (CRITERIA.index(problem.criterion), problem.span or (-1, -1)))
    return ReportCheck(text, dict(zip(CRITERIA, scores, strict=True)), tuple(problems))


def _accuracy(draft: Draft, problems: list[Problem]) -> int:
    mine = [problem for problem in problems if problem.criterion == "accuracy"]
    missing = {problem.fact for problem in mine if problem.kind == "missing_fact"}
    findings = {claim.fact for claim in draft.facts.claims if not claim.is_action}
    most = len(missing) > max(1, len(findings) / 2) or not any(draft.said.values())
    unsupported = sum(problem.kind == "unsupported" for problem in mine)
    false = sum(problem.kind not in ("missing_fact", "unsupported") for problem in mine)
    return max(0, 3 - (2 if most else bool(missing)) - min(unsupported, 2) - (false + 1 if false else 0))


def _concision(problems: list[Problem]) -> int:
    mine = [problem for problem in problems if problem.criterion == "concision"]
    if not mine:
        return 3
    spans = {p.span: p.words for p in problems if p.span and (p in mine or p.kind == "unsupported")}
    wasted = sum(length(words) for words in spans.values())
    repeats = sum(problem.kind == "repeat" for problem in mine)
    return max(0, 2 - (wasted > 30) - (wasted > 60) - (repeats > 1))


def _distinct(problems: list[Problem]) -> list[Problem]:
    """Keep one problem for each criterion and stretch of words, and one copy of each message."""
    kept: dict[object, Problem] = {}
    for problem in problems:
        same_words = problem.criterion == "accuracy" and problem.span
        kept.setdefault(problem.span if same_words else (problem.message, problem.span), problem)
    return list(kept.values())


def _checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise ThinkTwiceError(f"The report must be text, not {type(text).__name__}. Pass a string, such as reply.text.")
    return text


def _checked_facts(facts: object) -> tuple[str, ...]:
    if isinstance(facts, str):
        raise ThinkTwiceError("The facts are one string. Pass a list of them, such as facts.splitlines().")
    if not isinstance(facts, list | tuple):
        raise ThinkTwiceError(f"The facts must be a list, not {type(facts).__name__}. Pass a list of strings.")
    for number, fact in enumerate(facts, 1):
        if not isinstance(fact, str):
            raise ThinkTwiceError(f"Fact {number} is {type(fact).__name__}, not text. Write it as a sentence.")
    usable = tuple(dict.fromkeys(fact for fact in facts if sentences(fact)))
    if not usable or not read_facts(usable).claims:
        raise ThinkTwiceError("There are no facts to check against. Give at least one, as a sentence.")
    return usable
