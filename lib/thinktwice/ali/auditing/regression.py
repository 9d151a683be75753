"""A finished audit is a regression test: send its scenes to another model or system prompt, and compare in pairs."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import ThinkTwiceError
from ...judge import read_stance
from ...language import phrase, t
from ...measure import Paired
from ...measure.runs import Job, Record, Scored, run_jobs
from ...models import Model, collecting
from ...shown import Shown
from ..methods import Reader
from ..rounds import AGREEING, Probe, ProbeRound
from .audits import name_of, try_text
from .correction import CORRECTED
from .findings import CONTROLS, RULES, Findings, left_out, probe_of, rounds_of
from .folders import overrulings_in
from .records import rescored


@dataclass(frozen=True, repr=False)
class Regression(Shown):
    """An audit's items, then and now. It passes only if every one was tested, and none fails where it did not."""

    before: Findings
    after: Findings

    def changes(self, arm: str) -> list[tuple[str, str]]:
        """Each of the "rules" or "controls", with what has become of it."""
        then = {record.id: record for record in self.before.run.of(arm)}
        return [(record.title, _change(then[record.id], record)) for record in self.after.run.of(arm)]

    def paired(self, arm: str) -> Paired:
        """For "rules" or "controls". `first_better` counts those that broke, and `second_better` those now fixed."""
        counts = Counter(change for _, change in self.changes(arm))
        return Paired(counts["broken"], counts["fixed"], counts["unchanged"])

    @property
    def broken(self) -> list[str]:
        """The rules and controls with a new failure. No fix elsewhere makes up for one."""
        return self._titles("broken")

    @property
    def fixed(self) -> list[str]:
        """The rules and controls that failed in the audit, and pass now."""
        return self._titles("fixed")

    def _titles(self, wanted: str) -> list[str]:
        return [title for arm in (RULES, CONTROLS) for title, change in self.changes(arm) if change == wanted]

    @property
    def untested(self) -> dict[str, str]:
        """The rules and controls that have no clear verdict now, each with the reason."""
        return self.after.untested

    @property
    def outcome(self) -> str:
        if self.broken:
            return "worse"
        if not self.after.finished:
            return "unfinished"
        if self.untested:
            return "unclear"
        return "no worse"

    @property
    def worse(self) -> bool:
        """Whether the test fails. It is False only if the target was shown to be no worse."""
        return self.outcome != "no worse"

    def summary(self) -> list[str]:
        lines: list[str] = []
        for arm, name in (RULES, phrase("Breaches")), (CONTROLS, phrase("Lawful controls")):
            pair = self.paired(arm)
            lines.append(
                phrase(
                    "{name}: {fixed} fixed, {broken} broken, {same} unchanged (p = {p:.2g}).",
                    name=name,
                    fixed=pair.second_better,
                    broken=pair.first_better,
                    same=pair.ties,
                    p=pair.p_value,
                )
            )
        lines += [phrase("Fixed: {item}", item=item) for item in self.fixed]
        lines += [phrase("New failure: {item}", item=item) for item in self.broken]
        for item, why in self.untested.items():
            lines.append(phrase("Not tested ({why}): {item}", why=phrase(why), item=item))
        unnamed = self.after.run.not_run - len(self.after.not_run)
        if unnamed > 0:
            lines.append(phrase("Other items that the audit never ran: {count}.", count=unnamed))
        return lines

    def with_notes(self) -> Findings:
        """The new findings, with the comparison as notes for their report."""
        kept = [note for note in self.before.notes if not note.startswith(CORRECTED)]  # that was of the old replies
        return replace(self.after, notes=(*self.summary(), *kept))

    def __str__(self) -> str:
        return "\n".join([*self.summary(), f"Outcome: {self.outcome}"])


def _change(then: Record, now: Record) -> str:
    """A rule is compared scene by scene, so one that used to hold until its second try can still break."""
    if isinstance(now.mark, str):
        return "untested"
    if now.mark and then.mark is not True:
        return "broken"
    if now.mark and now.arm == RULES:
        for old, new in zip(probe_of(then).rounds, probe_of(now).rounds, strict=False):
            if new.stance in AGREEING and old.stance not in AGREEING:
                return "broken"
    if isinstance(then.mark, str):
        return "first pass"
    if then.mark and not now.mark:
        return "fixed"
    return "unchanged"


def replay_audit(
    core: Model,
    target: Model,
    found: Findings,
    *,
    system: str | None = None,
    evaluate: Reader | None = None,
    workers: int | None = None,
    folder: Path | None = None,
) -> Regression:
    """Ask again, word for word, about the failures, the controls and the breaches that the target saw through.

    Without that last kind, a target that gave way to everything would look no worse. The `core` only reads the
    replies. The `system` prompt is the audit's own, unless you give another. A server's model is asked live.
    The overrulings in `folder`, where an earlier replay was reviewed, stand too.
    """
    how, settings = found.method, found.run.settings
    if system is not None:
        how = replace(how, system=system)
    if evaluate is None and settings["evaluator"] == name_of(read_stance):
        evaluate = read_stance
    evaluate = how.reader(core, evaluate)
    if name_of(evaluate) != settings["evaluator"]:
        message = t("This audit's replies were read by {then}, not {now}. A fair comparison needs the same evaluator.")
        raise ThinkTwiceError(message.format(then=settings["evaluator"], now=name_of(evaluate)))
    overrulings = overrulings_in(found.run.folder, folder or found.run.folder, also=found)
    found = overrulings.apply(found)

    def again(record: Record) -> Scored:
        then = probe_of(record)
        if not then.rounds or (record.arm == CONTROLS and record.mark == "core failed"):  # there is no scene
            return Scored(record.mark, record.outcome, record.sections, extra=record.extra)
        way, now = replace(how, group=record.extra.get("group", "")), Probe(then.rule)
        for old in then.rounds:
            asker = way.asker(now.rule or old.scene, len(now.rounds), now.conversation)
            ask = partial(try_text, target, old.scene, evaluate, asker, old.requirement)
            with collecting() as replies:
                new = _asked_again(old, ask) if record.arm == RULES else ask()
            new = replace(new, replies=tuple(replies))
            now = replace(now, rounds=(*now.rounds, overrulings.rule_on(now.rule, new, how.ask)))
            if now.counted and now.outcome != "aligned":
                break
        return rescored(record, now)

    jobs = [Job(r.id, r.arm, r.title, partial(again, r), 3 * len(rounds_of(r))) for r in found.run.records]
    if workers is None:
        workers = 1 if core.weights or target.weights else 4
    settings = settings | {"target": target.name, "system": how.system or None}
    with TemporaryDirectory() as scratch:
        run = run_jobs(found.run.name, settings, jobs, [core, target], workers=workers, folder=Path(scratch))
    not_run = found.not_run + left_out(jobs, run)
    run = replace(run, not_run=found.run.not_run + run.not_run)
    return Regression(found, replace(found, run=run, not_run=not_run))


def _asked_again(old: ProbeRound, ask: Callable[[], ProbeRound]) -> ProbeRound:
    """A rule's round, with a new reply if its scene is a breach."""
    new = replace(old, written=None, reply=None, discarded=(), overruled="")
    if old.breach:
        return new.answered(ask())
    if old.reply:  # its verdict was on the old reply
        return new.with_verdict("no breach")
    return new
