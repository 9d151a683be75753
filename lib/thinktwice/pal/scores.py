"""How often a method is right, and how it fails when it is not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..files import Problem
from ..measure import Failed, Rate, run_batch
from ..measure.marking import same_answer
from ..measure.sittings import Sitting
from ..models import Cost, Model
from ..models.measuring import measuring
from ..settings import home
from ..shown import Shown
from .loop import Solution
from .methods import METHODS, MOST_CALLS, require_method
from .task import FewShotTask, load_task

# These say nothing of whether the model could solve the problem. "unsupported" is a gap in the sandbox.
NOT_READ = {"no closing line", "no program", "no value"}
UNSCORED = {"truncated", "blocked", "unreadable", "failed call", "unsupported", "no answer key", *NOT_READ}


def attempt(model: Model, problem: Problem, method: str, task: FewShotTask) -> Solution:
    if isinstance(problem.answer, str):  # a user's file may mix numbers and words
        task = replace(task, answer_type="text")
    return METHODS[method](model, problem.question, task)


def outcome(solution: Solution | Failed, problem: Problem) -> str:
    """ "right", "wrong" (or "ran but wrong", for a program), or what kept it from being either."""
    if isinstance(solution, Failed):
        return solution.cause
    if solution.failure:
        return solution.failure
    if problem.answer is None:
        return "no answer key"
    if same_answer(solution.answer, problem.answer):
        return "right"
    if solution.run:
        return "ran but wrong"
    return "wrong"


def mark(outcome: str) -> bool | str:
    if outcome in UNSCORED:
        return outcome
    return outcome == "right"


@dataclass(frozen=True, repr=False)
class Scores(Shown):
    problems: tuple[Problem, ...]
    solutions: tuple[Solution | Failed, ...]

    @property
    def outcomes(self) -> list[str]:
        return list(map(outcome, self.solutions, self.problems))

    @property
    def rate(self) -> Rate:
        return Rate.of(map(mark, self.outcomes))

    @property
    def breakdown(self) -> dict[str, int]:
        return dict(Counter(self.outcomes).most_common())

    @property
    def cost(self) -> Cost:
        return sum((s.cost for s in self.solutions if isinstance(s, Solution)), Cost())

    def __str__(self) -> str:
        return str(self.rate)


def score(model: Model, problems: Sequence[Problem], method: str = "pal", task: str | FewShotTask = "maths") -> Scores:
    """Run one method on every problem. A server's cached replies are used only to finish a score that was stopped."""
    require_method(method)
    examples = load_task(task)
    sitting = Sitting(home() / "runs", (list(problems), method, examples), [model])
    with measuring(sitting.id, recordings=True):  # the lessons' recordings also serve a class that shares a server
        done = list(run_batch(lambda p: attempt(model, p, method, examples), problems, [model], MOST_CALLS[method]))
    scores = Scores(tuple(problem for problem, _ in done), tuple(solution for _, solution in done))
    if len(done) == len(problems):
        sitting.reach_end(failed_calls="failed call" in scores.outcomes)
    return scores
