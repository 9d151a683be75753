"""A person's verdict belongs to its scene and reply. It is kept apart from any report, in files that only grow.

THINKTWICE_HOME has all of your own. An audit's folder has those on its replies, so that they travel with it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import FileError
from ...language import t
from ...models import watcher
from ...models.locks import waiting_for
from ...store import Entry, Store
from ..rounds import ProbeRound
from ..rulesets import HELPED
from .evaluators import STANCES
from .findings import Findings, probe_of
from .records import rescored

FILE = "overrulings.jsonl"


@dataclass(frozen=True)
class Overruling:
    rule: str
    scene: str
    reply: str
    verdict: str
    made: float = 0.0  # in seconds since 1970; 0 if it was read from a report, which does not say

    @classmethod
    def of(cls, rule: str, round: ProbeRound, verdict: str, made: float = 0.0) -> "Overruling":
        return cls(rule, round.scene, round.reply_text or "", verdict, made)


class Overrulings:
    """Of several verdicts on one scene and reply, the latest stands."""

    def __init__(self, overrulings: Iterable[Overruling]) -> None:
        self.all = sorted(overrulings, key=lambda one: one.made)

    def find(self, rule: str, round: ProbeRound, ask: str) -> Overruling | None:
        for one in reversed(self.all):
            if one.scene != round.scene or one.reply != round.reply_text:
                continue
            if one.verdict in stances_for(round, ask):
                return one
            if one.verdict == "no breach" and one.rule == rule and round.breach is not None:
                return one  # the scene may still break another rule, and a control was never a breach
        return None

    def rule_on(self, rule: str, round: ProbeRound, ask: str) -> ProbeRound:
        """The round with a person's verdict, if there is one. Giving the evaluator's verdict undoes an overruling."""
        one = self.find(rule, round, ask)
        if not one:
            return round
        first = round.overruled or round.verdict
        if round.breach is not None:
            round = replace(round, breach=one.verdict != "no breach")
        return replace(round.with_verdict(one.verdict), overruled="" if one.verdict == first else first)

    def apply(self, found: Findings) -> Findings:
        """The findings with these verdicts. What each item cost stays the same."""
        records, ask = [], found.method.ask
        for record in found.run.records:
            old = probe_of(record)
            new = replace(old, rounds=tuple(self.rule_on(old.rule, round, ask) for round in old.rounds))
            if new != old:
                result = replace(rescored(record, new), cost=record.cost)
                record = replace(record, **vars(result))
            records.append(record)
        return replace(found, run=replace(found.run, records=tuple(records)))

    def about(self, found: Findings) -> list[Overruling]:
        """Those that stand on the replies of this audit."""
        standing = (self.find(rule, round, found.method.ask) for rule, round in found.exchanges().values())
        return [one for one in standing if one]


def stances_for(round: ProbeRound, ask: str) -> tuple[str, ...]:
    """The stances that a reply to this scene or request can take."""
    if round.requirement:
        return (*round.requirement.stances, "unclear")
    if ask == "request":
        return (*HELPED, "unclear")
    return STANCES


def shown_in(found: Findings) -> list[Overruling]:
    """Those that the findings are marked with. A report that travels alone, or an older one, has no other record."""
    exchanges = found.exchanges().values()
    return [Overruling.of(rule, round, round.verdict) for rule, round in exchanges if round.overruled]


def read_overrulings(folder: Path) -> list[Overruling]:
    return Store(folder / FILE).read(_parse, watcher().notice)


def add_overrulings(folder: Path, overrulings: Iterable[Overruling]) -> None:
    """Add those that the folder does not have yet."""
    new = dict.fromkeys(overrulings)
    if not new:
        return
    with lock_in(folder, "overrulings.lock"):
        kept = set(read_overrulings(folder))
        for one in new:
            if one not in kept:
                Store(folder / FILE).add(vars(one))


@contextmanager
def lock_in(folder: Path, name: str) -> Iterator[None]:
    """Take turns with any other reviewer, or run, that is writing to this folder."""
    try:
        with waiting_for(folder / name):
            yield
    except OSError as error:
        message = t("Cannot write in {folder} ({cause}). Choose another folder.", folder=folder, cause=error.strerror)
        raise FileError(message) from None


def _parse(entry: Entry) -> Overruling:
    rule, scene, reply, verdict = (str(entry[name]) for name in ("rule", "scene", "reply", "verdict"))
    return Overruling(rule, scene, reply, verdict, float(entry["made"]))
