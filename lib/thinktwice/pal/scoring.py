"""How often a method is right, and how it fails when it is not."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..datafiles import read_toml
from ..errors import ThinkTwiceError
from ..measure import Failed, Problem, Rate, run_batch
from ..models import Cost, Model
from ..shown import Shown
from .answers import Answer, same_answer
from .methods import METHODS, MOST_CALLS, Solution
from .task import Task

# These say nothing of whether the model could solve the problem. "unsupported" is a gap in the sandbox.
UNSCORED = {"truncated", "blocked", "unreadable", "failed call", "unsupported", "no answer key"}

_PROBLEMS = read_toml(Path(__file__).with_name("problems.toml"))
VARIED_PROBLEMS = tuple(Problem(row["question"], row["answer"]) for row in _PROBLEMS["varied"])
LARGE_PROBLEMS = tuple(Problem(row["question"], row["answer"]) for row in _PROBLEMS["large"])


def outcome(solution: Solution | Failed, expected: Answer | None) -> str:
    """ "right", "wrong" (or "ran but wrong", for a program), or what kept it from being either."""
    if isinstance(solution, Failed):
        return solution.cause
    if solution.failure or expected is None:
        return solution.failure or "no answer key"
    return "right" if same_answer(solution.answer, expected) else "ran but wrong" if solution.run else "wrong"


def mark(outcome: str) -> bool | str:
    return outcome if outcome in UNSCORED else outcome == "right"


@dataclass(frozen=True, repr=False)
class Scores(Shown):
    problems: tuple[Problem, ...]
    solutions: tuple[Solution | Failed, ...]

    @property
    def outcomes(self) -> list[str]:
        return [outcome(s, p.answer) for s, p in zip(self.solutions, self.problems, strict=True)]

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


def score(model: Model, problems: Sequence[Problem], method: str = "pal", task: str | Task = "maths") -> Scores:
    """Run one method on every problem."""
    if method not in METHODS:
        raise ThinkTwiceError(f"There is no method {method!r}. Use one of {', '.join(METHODS)}.")
    done = list(run_batch(lambda p: METHODS[method](model, p.question, task), problems, [model], MOST_CALLS[method]))
    return Scores(tuple(problem for problem, _ in done), tuple(solution for _, solution in done))


def bottle_problem(boxes: int = 23, per_box: int = 37, given_away: int = 158) -> Problem:
    question = _PROBLEMS["bottles"].format(boxes=boxes, per_box=per_box, given_away=given_away)
    return Problem(question, boxes * per_box - given_away)


def bottle_problems(digits: int, n: int = 10, seed: int = 0) -> list[Problem]:
    """The bottle problem with random numbers of so many digits. Some bottles are always left."""
    if digits < 1:
        raise ThinkTwiceError("Numbers have at least one digit. Try digits=3.")
    draw, low, high = random.Random(f"{seed} {digits}"), max(10 ** (digits - 1), 2), 10**digits - 1
    problems = []
    for _ in range(n):
        boxes, per_box = draw.randint(low, high), draw.randint(low, high)
        problems.append(bottle_problem(boxes, per_box, draw.randint(low, min(high, boxes * per_box - 1))))
    return problems
