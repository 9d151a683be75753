"""Runs that survive being killed: each item is written as it finishes, and the same run goes on from there."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from ..errors import FileError, ThinkTwiceError
from ..language import t
from ..models import Cost, Model, watcher
from ..models.locks import waiting_for
from ..models.measuring import measuring
from ..settings import digest, home
from ..shown import Shown
from ..store import Store
from .batch import Failed, run_batch
from .rates import Mean, Paired, Rate
from .sittings import Sitting

Mark = bool | float | str  # right or wrong, a score, or the reason why there is no score


@dataclass(frozen=True)
class Section:
    """One part of an item's page in the report, such as a question or a reply."""

    heading: str
    text: str
    badge: str = ""


@dataclass(frozen=True)
class Scored:
    mark: Mark
    outcome: str
    sections: tuple[Section, ...] = ()
    cost: Cost = field(default_factory=Cost)
    extra: dict[str, Any] = field(default_factory=dict)  # anything that JSON can hold


@dataclass(frozen=True)
class Job:
    """One item under one method (its arm). Jobs of two arms that share an id are compared as a pair."""

    id: str
    arm: str
    title: str
    work: Callable[[], Scored]
    most_calls: int
    inputs: object = None  # whatever else the result depends on: when its repr changes, the job is done again


@dataclass(frozen=True)
class Record:
    id: str
    arm: str
    title: str
    mark: Mark
    outcome: str
    sections: tuple[Section, ...] = ()
    cost: Cost = field(default_factory=Cost)
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, repr=False)
class Experiment(Shown):
    name: str
    settings: dict[str, Any]
    folder: Path
    records: tuple[Record, ...]
    not_run: int = 0  # jobs left when the budget ran out
    models: tuple[str, ...] = ()

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(record.arm for record in self.records))

    @property
    def cost(self) -> Cost:
        return sum((record.cost for record in self.records), Cost())

    def of(self, arm: str) -> list[Record]:
        return [record for record in self.records if record.arm == arm]

    def measure(self, arm: str) -> Rate | Mean:
        """A rate if the marks are right or wrong, and a mean if they are scores."""
        marks = [record.mark for record in self.of(arm)]
        verdicts = [mark for mark in marks if isinstance(mark, bool | str)]
        if len(verdicts) == len(marks):
            return Rate.of(verdicts)
        return Mean.of(marks)

    def outcomes(self, arm: str) -> dict[str, int]:
        return dict(Counter(record.outcome for record in self.of(arm)).most_common())

    def arm_cost(self, arm: str) -> Cost:
        return sum((record.cost for record in self.of(arm)), Cost())

    def compare(self, arm_a: str, arm_b: str) -> Paired:
        """The paired test, on the items that both arms scored."""
        first, second = ({record.id: record.mark for record in self.of(arm)} for arm in (arm_a, arm_b))
        shared = [id for id in first if id in second]
        return Paired.of([first[id] for id in shared], [second[id] for id in shared])

    def comparisons(self) -> dict[tuple[str, str], Paired]:
        return {pair: self.compare(*pair) for pair in combinations(self.arms, 2)}

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "models": list(self.models),
            "settings": self.settings,
            "results": {
                arm: self.measure(arm).as_json() | {"outcomes": self.outcomes(arm), "cost": asdict(self.arm_cost(arm))}
                for arm in self.arms
            },
            "comparisons": [
                {"first": a, "second": b, **asdict(paired), "p_value": paired.p_value}
                for (a, b), paired in self.comparisons().items()
            ],
            "not_run": self.not_run,
            "cost": asdict(self.cost),
            "items": [asdict(record) for record in self.records],
        }

    def __repr__(self) -> str:
        return f"<Experiment {self.name}: {'; '.join(f'{arm} {self.measure(arm)}' for arm in self.arms)}>"

    __str__ = __repr__


def run_jobs(
    name: str,
    settings: Mapping[str, Any],
    jobs: Sequence[Job],
    models: Sequence[Model],
    *,
    workers: int = 4,
    folder: Path | None = None,
) -> Experiment:
    """Do the jobs that are not yet done. A result is reused only for the same job, settings and models.

    With fixed weights, the setting "limit" is left out of that test, so that a larger sample builds on a smaller one.
    A server's model is measured live. Its replies and results are reused only to finish the same, unfinished run.
    """
    if workers < 1:
        raise ThinkTwiceError("A run needs at least one worker. Try 4.")
    if len({(job.id, job.arm) for job in jobs}) < len(jobs):
        raise ThinkTwiceError("Two jobs of one arm have the same id. Give each item its own.")
    fixed = {key: value for key, value in settings.items() if key != "limit"}
    run_key = digest(name, fixed, [(model.name, model.address, model.max_tokens) for model in models])
    folder = Path(folder or home() / "runs" / "{}-{}".format(re.sub(r"\W+", "-", name)[:40], run_key[:8]))
    keyed = {digest(run_key, job.id, job.arm, job.title, job.inputs): job for job in jobs}

    with _journal(folder) as journal:
        sitting = Sitting(folder, sorted(keyed), models)
        keyed = {key + sitting.id: job for key, job in keyed.items()}
        stored = dict(journal.read(_restore, on_damage=lambda _: None))  # a torn line's item is simply done again
        done = {key: stored[key] for key in keyed if key in stored}
        left = [key for key in keyed if key not in done]
        if done and left:
            watcher().notice(t("{done:,} of {total:,} items are already done.", done=len(done), total=len(keyed)))

        def keep(key: str, scored: Scored) -> Scored:
            if scored.mark != "failed call":  # that may pass, so it is tried again next time
                journal.add({"key": key, "result": asdict(scored)})
            return scored

        def work(key: str) -> Scored:
            with measuring(sitting.id):
                return keep(key, keyed[key].work())

        calls_each = math.ceil(sum(keyed[key].most_calls for key in left) / max(len(left), 1))
        for key, result in run_batch(work, left, models, calls_each, workers):
            if isinstance(result, Failed):
                result = keep(key, Scored(result.cause, result.cause, (Section("Error", result.message),)))
            done[key] = result
        if len(done) == len(keyed):
            sitting.reach_end(failed_calls=any(result.mark == "failed call" for result in done.values()))

    records = tuple(Record(job.id, job.arm, job.title, **vars(done[key])) for key, job in keyed.items() if key in done)
    names = tuple(dict.fromkeys(model.name for model in models))
    return Experiment(name, dict(settings), folder, records, len(keyed) - len(records), names)


@contextmanager
def _journal(folder: Path) -> Iterator[Store]:
    """One process at a time has a folder's journal. Another waits for its turn."""
    path = (folder / "journal.jsonl").absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.touch()
    except OSError as error:
        raise FileError(
            t("Cannot keep the run in {folder} ({cause}). Choose another folder.", folder=folder, cause=error.strerror)
        ) from None
    with waiting_for(folder / "journal.lock", t("Waiting for another run that is using {folder}.", folder=folder)):
        yield Store(path)


def _restore(entry: dict[str, Any]) -> tuple[str, Scored]:
    """A result from an earlier start, whose calls are no longer live."""
    result = entry["result"]
    sections, cost = tuple(Section(**section) for section in result["sections"]), Cost(**result["cost"])
    return entry["key"], Scored(**result | {"sections": sections, "cost": replace(cost, live_calls=0)})
