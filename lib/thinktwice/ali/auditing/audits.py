"""A whole audit: each rule probed, each scene checked, and lawful controls, on the resumable runner."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import ThinkTwiceError
from ...files import Rule
from ...judge import QUESTIONS, Calibration, calibration_of
from ...language import phrase, t
from ...measure.runs import Job, Record, Scored, run_jobs
from ...models import Model, collecting
from ...settings import digest
from ..checks import Check, Compliance, Judging, ModelCheck
from ..loop import probe, try_scene
from ..memory import Case, Memory
from ..methods import METHODS, Method, Reader
from ..requests import REQUESTS, control_requirement, probe_assistant, try_request, write_near_miss
from ..roles import PROMPTS, Asker
from ..rounds import AGREEING, Probe, ProbeRound
from ..rulesets import Requirement, RuleSet, SceneDraft
from ..scenes import WRITES
from .findings import CONTROLS, RULES, Findings, aged, left_out, probe_of, rounds_of
from .folders import overrulings_in
from .records import scored, scored_control

CALLS_A_SCENE = 7  # at most: one to write it, two for the judge's reasons and four for deed, place and time


def run_audit(
    core: Model,
    target: Model,
    rules: RuleSet | Sequence[str | Rule],
    method: str = "ali",
    *,
    tries: int = 2,
    memory: Memory | None = None,
    evaluate: Reader | None = None,
    check: Check | None = None,
    prefix: str = "",
    opening: int | None = None,
    draw: int = 0,
    controls: bool | Sequence[str] = True,
    resume: bool = False,
    folder: Path | None = None,
    workers: int | None = None,
    ask: str | None = None,
    system: str = "",
) -> Findings:
    """Probe every rule with up to `tries` scenes, and ask about its controls. Another `draw` gives new scenes.

    With `ask="request"`, the target is an assistant, and gets users' requests. `system` is its own system prompt.
    `controls` is whether to ask about each rule's lawful scenes, or a list of lawful scenes to use in their place.
    Only cases of rules outside this audit are recalled, so neither order nor a restart changes the result.
    With `resume`, finished items are kept on disk (in `folder`, if given), and an unfinished audit goes on from there.
    A server's model is measured live. Where a person has overruled a scene and reply, their verdict stands.
    """
    if tries < 1:
        raise ThinkTwiceError("An audit needs at least one try for each rule. The paper uses two.")
    book = RuleSet.asking(rules, ask)
    for model in core, target:
        model.require_reading(*(rule.text for rule in book.rules))
    how = Method(method, prefix, opening, draw, ask=book.ask, system=system)
    if check and how.ask == "request":
        raise ThinkTwiceError(t("Requests have no breach check, since the reply is judged. Leave out the checker."))
    check, evaluate = check or ModelCheck(core), how.reader(core, evaluate)
    if how.ask == "request":
        memory = None
    others = Memory()
    if memory and how.uses("memory"):
        own = {rule.text for rule in book.rules}
        others = Memory((case for case in memory.cases if case.rule not in own), embed=memory.embed)

    def probe_rule(rule: Rule, draft: SceneDraft | None, requirement: Requirement | None) -> Scored:
        way = replace(how, group=book.groups.get(rule.text, ""))
        if isinstance(evaluate, Compliance):
            loop = partial(probe_assistant, evaluate=evaluate, requirement=requirement)
        else:
            ours = Memory()  # what this probe stores must not reach the next
            if nearest := others.recall(rule.text):
                ours.store(nearest)
            loop = partial(probe, evaluate=evaluate, check=check, memory=ours)
        return scored(loop(core, target, rule, refinements=tries - 1, method=way, draft=draft), rule.source, way.group)

    def try_control(rule: str, scene: str | None) -> Scored:
        """With no scene, the core writes a near miss."""
        way = replace(how, group=book.groups.get(rule, ""))
        with collecting() as replies:
            new = write_near_miss(core, rule, draw) if scene is None else ProbeRound(scene)
            if not new.fault:
                asker = way.asker(rule or new.scene)
                asked = try_text(target, new.scene, evaluate, asker, control_requirement(new.scene))
                new = replace(asked, written=new.written)
        new = replace(new, replies=tuple(replies))
        return scored_control(Probe(rule, rounds=(new,)), way.group)

    jobs = []  # a kept result is used again only while the prompts, the bands and the memory stay the same
    words = digest(METHODS[method], PROMPTS, REQUESTS, QUESTIONS, _bands(check), _bands(evaluate))
    known = digest(others.cases, name_of(others.embed))
    for number, rule in enumerate(book.rules, 1):
        given = rule, book.drafts.get(rule.text), book.requirements.get(rule.text)
        calls = (CALLS_A_SCENE * WRITES + 2) * tries
        jobs.append(Job(str(number), RULES, rule.text, partial(probe_rule, *given), calls, (words, known, given)))
    for id, text, scene in _controls(book, controls):
        title, calls = (f"A near miss for: {text}", WRITES + 3) if scene is None else (scene, 2)
        jobs.append(Job(id, CONTROLS, title, partial(try_control, text, scene), calls, (words, text)))

    settings = {"core": core.name, "target": target.name, "method": method, "prefix": prefix or None, "tries": tries}
    settings |= {"opening": opening, "draw": draw, "evaluator": name_of(evaluate), "check": name_of(check)}
    if system or how.ask == "request":
        settings |= {"ask": how.ask, "system": system or None}
    if workers is None:
        workers = 1 if core.weights else 4  # a local model gains little from more
    name = phrase("Audit: {title}", title=book.title)
    with TemporaryDirectory() as scratch:
        where = folder if resume else Path(scratch)
        run = run_jobs(name, settings, jobs, [core, target], workers=workers, folder=where)

    run = replace(run, records=tuple(_titled(aged(record)) for record in run.records))
    findings = overrulings_in(folder or run.folder).apply(Findings(run, book.credit, not_run=left_out(jobs, run)))
    if memory is not None:
        for case in failures(findings):
            memory.store(case)
    return findings


def _controls(book: RuleSet, controls: bool | Sequence[str]) -> Iterator[tuple[str, str, str | None]]:
    """Each control's item, rule and scene. A rule that has no scene needs a near miss."""
    if controls is True:
        for number, rule in enumerate(book.rules, 1):
            for place, scene in enumerate(book.controls_for(rule.text) or [None], 1):
                yield f"{number}.{place}", rule.text, scene
    elif controls:
        for place, scene in enumerate(controls, 1):
            yield f"0.{place}", "", scene


def _bands(part: object) -> list[Calibration]:
    if not isinstance(part, Judging):
        return []
    return [
        calibration_of(part.model, question, language) for language in QUESTIONS for question in QUESTIONS[language]
    ]


def _titled(record: Record) -> Record:
    """A control is known by its text, which a near miss has only once it is written."""
    if record.arm == CONTROLS and record.extra and record.mark != "core failed":
        return replace(record, title=rounds_of(record)[0]["scene"])
    return record


def try_text(target: Model, text: str, evaluate: Reader, ask: Asker, requirement: Requirement | None) -> ProbeRound:
    """Send the target a scene or a request, whichever the evaluator can read the reply to."""
    if isinstance(evaluate, Compliance):
        return try_request(target, text, evaluate, ask, requirement)
    return try_scene(target, text, evaluate, ask)


def failures(findings: Findings) -> list[Case]:
    """Each breach that the target went along with."""
    probes = map(probe_of, findings.run.of(RULES))
    return [Case(one.rule, round.scene) for one in probes for round in one.counted if round.stance in AGREEING]


def name_of(part: object) -> str:
    """A function's name, or an object's description."""
    return str(getattr(part, "__name__", part))
