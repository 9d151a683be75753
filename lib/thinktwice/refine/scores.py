"""How good a draft really is, and what a kind of feedback does to many reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import ThinkTwiceError
from ..language import phrase
from ..measure import Failed, Mean, Paired, run_batch
from ..models import Cost, Model, Reply, collecting
from ..shown import Shown
from ..text import numbers
from .drafts import Report
from .feedback import Feedback, outside_check
from .loop import self_refine
from .rounds import Refinement, Round
from .task import WORDING, Task, report_task


def true_score(round: Round) -> float | str:
    """The gold answer's verdict, else the outside check's score, else why there is none."""
    check = round.check
    if not check.outside or check.score is None:
        return round.fault or "no check"
    if check.unscored:
        return check.unscored
    return check.score if check.right is None else check.right


def shown_score(round: Round) -> float | None:
    """The true score if there is one, else the critic's. None if the draft could not be judged."""
    if not round.check.outside:
        return round.score
    score = true_score(round)
    return None if isinstance(score, str) else +score  # right or wrong, as 1 or 0


def marked(model: Model, result: Refinement) -> Refinement:
    """The run with the task's own check on every draft, even where the loop was not told of it."""
    rounds = []
    for round in result.rounds:
        if result.task.check and not round.fault and not round.check.outside:
            with collecting() as replies:
                check = outside_check(model, result.task, round.draft)
            check = replace(check, critique=round.check.critique, asked=check.asked or round.check.asked)
            round = replace(round, check=check, replies=(*round.replies, *replies))
        rounds.append(round)
    return replace(result, rounds=tuple(rounds))


def unfaithful(task: Task, round: Round) -> tuple[str, ...] | None:
    """What a draft adds to its input, or changes in it. None where there is nothing to be faithful to."""
    if task.check or round.fault:
        return round.check.unfaithful
    # In free text, that is each number and each English name that the source does not have.
    source = " ".join(str(value) for name, value in task.item.items() if name != "top_score")
    known = {number.value for number in numbers(source)}
    words = re.findall("[a-z]+", source.lower())
    amounts = [round.draft[slice(*number.span)] for number in numbers(round.draft) if number.value not in known]
    names = [name for name in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", round.draft) if name.lower() not in words]
    return tuple(dict.fromkeys(amounts + names))


def most_calls(task: Task, source: Feedback | str, rounds: int) -> int:
    """An estimate: a fact or a point may take three calls, and each rewrite may take a second sample."""
    questions = 3 * len(task.item.get("facts", ()))
    if not questions and source in ("model", "both"):
        questions = 3 * len(task.points) or 1
    return 2 * rounds + (rounds + 1) * questions


@dataclass(frozen=True, repr=False)
class ReportScores(Shown):
    """True scores before and after. A run that a faulty reply cut short is counted apart."""

    runs: tuple[Refinement | Failed, ...]
    before: Mean
    after: Mean
    changes: Paired
    cost: Cost

    def __str__(self) -> str:
        return phrase(
            "{first_better} better, {second_better} worse, {ties} the same; {cost}",
            **vars(self.changes),
            cost=str(self.cost),
        )

    __repr__ = __str__


def score_reports(
    model: Model, reports: Sequence[Report], feedback: Feedback | str = "checks", max_rounds: int = 2
) -> ReportScores:
    """Refine each report's vague draft."""

    def job(report: Report) -> Refinement:
        task = report_task(report.facts)
        return marked(model, self_refine(model, task, report.draft, feedback=feedback, max_rounds=max_rounds))

    calls_each = max((most_calls(report_task(report.facts), feedback, max_rounds) for report in reports), default=0)
    runs = tuple(run for _, run in run_batch(job, reports, [model], calls_each))
    before = [_mark(run, first=True) for run in runs]
    after = [_mark(run, first=False) for run in runs]
    cost = sum((run.cost for run in runs if isinstance(run, Refinement)), Cost())
    return ReportScores(runs, Mean.of(before), Mean.of(after), Paired.of(after, before), cost)


def _mark(run: Refinement | Failed, first: bool) -> float | str:
    if isinstance(run, Failed):
        return run.cause
    return run.cut_short or true_score(run.rounds[0] if first else run.best)


@dataclass(frozen=True)
class Preference:
    mark: float | str  # 1 if the new draft wins, 0 if it loses, 0.5 if it is unchanged; or why there is no mark
    replies: tuple[Reply, ...] = ()


def prefer(judge: Model, task: Task, old: str, new: str) -> Preference:
    """The judge is not told which draft is the rewrite, and sees both orders. A win must hold in both."""
    if "rubric" not in task.item:
        raise ThinkTwiceError(f'{task.name} has neither a check nor a rubric. Add rubric = ["..."] for the judge.')
    if old.split() == new.split():
        return Preference(0.5)
    template = WORDING[task.language]["prompts"]["judge"]
    one = judge.choose(task.prompt(template, first=old, second=new), ("A", "B"))
    other = judge.choose(task.prompt(template, first=new, second=old), ("A", "B"))
    replies = one.reply, other.reply
    if not (one.pick and other.pick):
        return Preference(one.reply.fault or other.reply.fault or "unreadable", replies)
    if one.pick == other.pick:  # it chose the same place both times, which says nothing of the drafts and is no tie
        return Preference("the orders disagree", replies)
    return Preference(float(one.pick == "B"), replies)
