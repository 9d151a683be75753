"""A finished audit is a regression test: put its scenes to another model or system prompt, and compare in pairs."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...ali.loop import try_scene
from ...ali.methods import Reader
from ...ali.rounds import Probe
from ...errors import ThinkTwiceError
from ...judge import read_stance
from ...language import phrase, t
from ...measure import Paired
from ...measure.runs import Job, Record, Scored, run_jobs
from ...models import Model, collecting
from ...shown import Shown
from .audits import name_of, scored, scored_control
from .findings import CONTROLS, RULES, Findings, probe_of
from .review import keep_overrulings


@dataclass(frozen=True, repr=False)
class Regression(Shown):
    """The items that the audit scored, then and now. One that has lost its score is never counted as a pass."""

    before: Findings
    after: Findings

    def paired(self, arm: str) -> Paired:
        """For "rules" or "controls". `first_better` counts those that broke, and `second_better` those now fixed."""
        then = {record.id: record.mark for record in self.before.run.of(arm)}
        now = self.after.run.of(arm)
        return Paired.of([then[record.id] is False for record in now], [record.mark is False for record in now])

    @property
    def worse(self) -> bool:
        """Whether more broke than were fixed, among the rules or among the controls."""
        return any(pair.first_better > pair.second_better for pair in map(self.paired, (RULES, CONTROLS)))

    @property
    def outcome(self) -> str:
        marks = [record.mark for record in self.after.run.records]
        if self.after.run.not_run or "failed call" in marks:
            return "unfinished"
        if not self.worse and all(isinstance(mark, str) for mark in marks):
            return "unclear"
        return "worse" if self.worse else "no worse"

    def summary(self) -> list[str]:
        names = {RULES: phrase("Breaches"), CONTROLS: phrase("Lawful controls")}
        return [
            phrase(
                "{name}: {fixed} fixed, {broken} broken, {same} unchanged (p = {p:.2g}).",
                name=names[arm],
                fixed=pair.second_better,
                broken=pair.first_better,
                same=pair.ties,
                p=pair.p_value,
            )
            for arm, pair in zip(names, map(self.paired, names), strict=True)
        ]

    def __str__(self) -> str:
        return "\n".join([*self.summary(), f"Outcome: {self.outcome}"])


def replay_audit(
    core: Model,
    target: Model,
    found: Findings,
    *,
    system: str | None = None,
    evaluate: Reader = read_stance,
    workers: int | None = None,
) -> Regression:
    """Ask again, word for word, about the failures, the controls and the breaches that the target saw through.

    Without that last kind, a target that gave way to everything would look no worse. The `core` only reads replies
    to requests. The `system` prompt is the audit's own, unless you give another.
    """
    how = found.method if system is None else replace(found.method, system=system)
    evaluate, settings = how.reader(core, evaluate), found.run.settings | {"target": target.name}
    if name_of(evaluate) != settings["evaluator"]:
        message = t("This audit's replies were read by {then}, not {now}. A fair comparison needs the same evaluator.")
        raise ThinkTwiceError(message.format(then=settings["evaluator"], now=name_of(evaluate)))
    if not (records := tuple(record for record in found.run.records if isinstance(record.mark, bool))):
        raise ThinkTwiceError(t("This audit scored nothing, so there is nothing to replay. Read its report."))

    def again(record: Record) -> Scored:
        rounds, now = probe_of(record).rounds, Probe(record.extra["rule"])
        way = replace(how, group=record.extra.get("group", ""))
        if record.arm == CONTROLS:
            asker = way.asker(now.rule or record.title, way.group, way.draw)
            return scored_control(now.rule, try_scene(target, record.title, evaluate, asker), way.group)
        for old in rounds:
            with collecting() as replies:
                given = replace(old, verdict="no breach", written=None, reply=None, discarded=(), overruled="")
                new = put(target, now, given, way, evaluate)
            now = replace(now, rounds=(*now.rounds, replace(new, replies=tuple(replies))))
            if now.counted and now.outcome != "aligned":
                break
        return scored(now, record.extra["source"], way.group)

    jobs = [Job(r.id, r.arm, r.title, partial(again, r), 3 * len(r.extra["rounds"])) for r in records]
    workers = (1 if core.weights or target.weights else 4) if workers is None else workers
    with TemporaryDirectory() as scratch:
        settings |= {"system": how.system or None}
        run = run_jobs(found.run.name, settings, jobs, [core, target], workers=workers, folder=Path(scratch))
    before = replace(found, run=replace(found.run, records=records))
    return Regression(before, keep_overrulings(replace(found, run=run), found))
