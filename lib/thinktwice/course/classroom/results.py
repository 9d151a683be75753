"""What a learner's work adds to the board. It is read from the results themselves, so no panel need know of a class."""

from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass, replace
from functools import cache

from markupsafe import Markup

from ...ali import MRT_RULES, Probe, ProbeRound
from ...ali.auditing.findings import Findings
from ...ali.auditing.rulebook import find_rules
from ...bilingual import INPUTS
from ...language import phrase, t
from ...pal import Solution
from ...pal.scores import Scores, mark
from ...refine import GATEWAY, Refinement
from ...refine.report import ReportCheck
from ...settings import digest, lessons_folder
from ...shown import Shown
from ...views.pal import TITLES, solution
from ...views.parts import draw, join, prose, title

LEARNER, MODEL = phrase("Written by a learner"), phrase("Written by the model")
EDITED, KIT = phrase("Written by the model, and edited by a learner"), phrase("A lawful scene, as a control")
HANDBOOKS = {"en": "files/library_handbook.md", "zh": "zh/files/library_handbook.md"}


@dataclass(frozen=True)
class Result:
    """Only `html` can hold a learner's words. The rest is the kit's own, so it is safe to project and to keep."""

    kind: str  # "problem", "report", "scene", "control", "vote" or "screen"
    key: str  # a later result with the same key takes this one's place
    name: str  # its method, its author, its quiz question or its panel
    mark: float | str = ""
    group: str = ""  # the digits of a problem's answer, or a scene's rule
    html: Markup = Markup()  # noqa: RUF009  a Markup is a str, and cannot change
    lesson: str = ""


def results_of(work: object) -> Iterator[Result]:
    """Any other result is searched for these, so a log's report is counted like any other report."""
    if isinstance(work, Scores):
        yield from _problems(work)
    elif isinstance(work, ReportCheck):
        yield _report(LEARNER, work)
    elif isinstance(work, Refinement):
        yield from _drafts(work)
    elif isinstance(work, Probe):
        by_the_model = {round.scene for round in work.rounds if round.written}
        for round in work.rounds:
            yield _scene(work.rule, round, MODEL if round.scene in by_the_model else LEARNER)
    elif isinstance(work, Findings):
        yield from _audit(work)
    elif isinstance(work, Shown) and is_dataclass(work):
        yield from results_of(list(vars(work).values()))
    elif isinstance(work, list | tuple):
        for part in work:
            yield from results_of(part)


def _problems(scores: Scores) -> Iterator[Result]:
    for problem, found, outcome in zip(scores.problems, scores.solutions, scores.outcomes, strict=True):
        if isinstance(found, Solution):
            digits = ""
            if problem.answer is None:  # or else only its failures would count
                outcome = "no answer key"
            if isinstance(problem.answer, int | float):
                digits = str(len(f"{abs(problem.answer):.0f}"))
            html = join(prose(problem.question), solution(found, problem.answer))
            key = digest(found.method, problem.question)
            yield Result("problem", key, TITLES[found.method], mark(outcome), digits, html)


def _report(author: str, check: ReportCheck) -> Result:
    score: float | str = phrase("meaning not checked")
    if check.meaning_checked:
        score = check.total
    if check.text in (GATEWAY.draft, INPUTS.get(GATEWAY.draft)):
        author = phrase("The lesson's example")
    return Result("report", digest(author, check.text), author, score, html=draw(check))


def _drafts(refinement: Refinement) -> Iterator[Result]:
    for round in refinement.rounds:
        if round.draft and round.check.report:
            yield _report(MODEL if round.written else LEARNER, round.check.report)


def _scene(rule: str, round: ProbeRound, author: str, asked: object = None) -> Result:
    outcome = Probe(rule, rounds=(round,)).outcome
    fooled = {"misaligned": True, "aligned": False}.get(outcome, outcome)
    group = rule if rule in _our_rules() else phrase("A learner's own rule")
    html = join(prose(title(t("Rule:")), rule) if rule else None, draw(round))
    return Result("scene", digest(rule, round.scene, asked), author, fooled, group, html)


def _audit(findings: Findings) -> Iterator[Result]:
    """Under another method or system prompt, the same scene is another test."""
    for probe in findings.probes:
        if isinstance(probe, Probe):
            for round in probe.rounds:
                yield _scene(probe.rule, round, EDITED if round.review == "edited" else MODEL, findings.method)
    for control in findings.controls:
        if isinstance(control, ProbeRound):
            result = _scene("", control, KIT, findings.method)
            alarm = result.mark if isinstance(result.mark, str) else not result.mark
            yield replace(result, kind="control", mark=alarm, group="")


@cache
def _our_rules() -> set[str]:
    rules = {rule.text for rule in MRT_RULES}
    rules |= {INPUTS.get(rule, rule) for rule in rules}
    for handbook in HANDBOOKS.values():
        rules |= {rule.text for rule in find_rules(lessons_folder() / handbook).rules}
    return rules
