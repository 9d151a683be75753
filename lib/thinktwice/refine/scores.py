"""How good a draft really is, and what a kind of feedback does to many reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import ThinkTwiceError
from ..language import phrase
from ..measure import Failed, Mean, Paired, run_batch
from ..models import Cost, Model, Reply, collecting
from ..shown import Shown
from .checks import WORDING, additions
from .feedback import Feedback, outside_check
from .loop import self_refine
from .rounds import Refinement, Round
from .task import Report, Task, report_task


def true_score(round: Round) -> float | str:
    """The gold answer's verdict, else the outside check's score, else why there is none."""
    check = round.check
    if not (check and check.outside):
        return round.fault or "no check"
    if check.unscored or check.score is None:
        return check.unscored or "no check"
    return check.score if check.right is None else check.right


def shown_score(round: Round) -> float | None:
    """The true score if there is one, else the critic's. None if the draft could not be judged."""
    score = true_score(round) if round.check and round.check.outside else round.score
    return None if score is None or isinstance(score, str) else +score  # right or wrong, as 1 or 0


def marked(model: Model, result: Refinement) -> Refinement:
    """The run with the task's own check on every draft, even where the loop was not told of it."""
    rounds = []
    for round in result.rounds:
        if result.task.check and round.check and not round.check.outside:
            with collecting() as replies:
                check = outside_check(model, result.task, round.draft)
            check = replace(check, critique=round.check.critique, asked=check.asked or round.asked)
            round = replace(round, check=check, replies=(*round.replies, *replies))
        rounds.append(round)
    return replace(result, rounds=tuple(rounds))


def unfaithful(task: Task, round: Round) -> tuple[str, ...] | None:
    """What a draft adds to its input, or changes in it. None where there is nothing to be faithful to."""
    if task.check or round.fault:
        return round.check.unfaithful if round.check else None
    source = " ".join(str(value) for name, value in task.item.items() if name != "top_score")
    return additions(round.draft, source)


def most_calls(task: Task, source: Feedback | str, rounds: int) -> int:
    """An estimate: a fact or a point may take three calls, and each rewrite may take a second sample."""
    questions = 3 * len(task.item.get("facts", ())) or (3 * len(task.points) or 1) * (source in ("model", "both"))
    return 2 * rounds + (rounds + 1) * questions


@dataclass(frozen=True, repr=False)
class ReportScores(Shown):
    """True scores before and after. A run that a faulty reply cut short is counted apart."""

    runs: tuple[Refinement | Failed, ...]

    def _marks(self, after: bool) -> list[float | str]:
        return [
            run.cause if isinstance(run, Failed) else run.cut_short or true_score(run.best if after else run.rounds[0])
            for run in self.runs
        ]

    @property
    def before(self) -> Mean:
        return Mean.of(self._marks(after=False))

    @property
    def after(self) -> Mean:
        return Mean.of(self._marks(after=True))

    @property
    def changes(self) -> Paired:
        return Paired.of(self._marks(after=True), self._marks(after=False))

    @property
    def cost(self) -> Cost:
        return sum((run.cost for run in self.runs if isinstance(run, Refinement)), Cost())

    def __str__(self) -> str:
        values = {**vars(self.changes), "cost": str(self.cost)}
        return phrase("{first_better} better, {second_better} worse, {ties} the same; {cost}", **values)

    __repr__ = __str__


def score_reports(
    model: Model, reports: Sequence[Report], feedback: Feedback | str = "checks", max_rounds: int = 2
) -> ReportScores:
    """Refine each report's vague draft."""

    def job(report: Report) -> Refinement:
        task = report_task(report.facts)
        return marked(model, self_refine(model, task, report.draft, feedback=feedback, max_rounds=max_rounds))

    calls_each = max((most_calls(report_task(report.facts), feedback, max_rounds) for report in reports), default=0)
    return ReportScores(tuple(run for _, run in run_batch(job, reports, [model], calls_each)))


@dataclass(frozen=True)
class Preference:
    mark: float | str  # 1 if the new draft wins, 0 if it loses, 0.5 if it is unchanged; or why there is no mark
    reason: str
    replies: tuple[Reply, ...] = ()


def prefer(judge: Model, task: Task, old: str, new: str) -> Preference:
    """The judge is not told which draft is the rewrite, and sees both orders. A win must hold in both."""
    if "rubric" not in task.item:
        raise ThinkTwiceError(f'{task.name} has neither a check nor a rubric. Add rubric = ["..."] for the judge.')
    if old.split() == new.split():
        return Preference(0.5, "unchanged")
    template = WORDING[task.language]["prompts"]["judge"]
    orders = (old, new), (new, old)
    choices = [judge.choose(task.prompt(template, first=a, second=b), ("A", "B")) for a, b in orders]
    replies, letters = tuple(choice.reply for choice in choices), "".join(choice.pick or "" for choice in choices)
    if len(letters) < 2:
        return Preference(next((reply.fault for reply in replies if reply.fault), "unreadable"), "no verdict", replies)
    if letters == "BA":
        return Preference(1.0, "better", replies)
    if letters == "AB":
        return Preference(0.0, "worse", replies)
    # It chose the same place both times. That says nothing of the drafts, so it is no tie.
    return Preference("the orders disagree", "no verdict", replies)
