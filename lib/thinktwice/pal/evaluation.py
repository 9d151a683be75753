"""PAL's problems and methods as jobs for a resumable run."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import ThinkTwiceError
from ..measure import Job, Problem, Run, Scored, Section, credit, load_problems, run_jobs
from ..models import Model
from .datasets import DATASETS, load_dataset
from .methods import METHODS as METHODS
from .methods import MOST_CALLS, Solution
from .scoring import LARGE_PROBLEMS, VARIED_PROBLEMS, mark, outcome
from .task import WORDING, Task, load_task

OWN = {"varied": VARIED_PROBLEMS, "large": LARGE_PROBLEMS}  # the kit's own problems, which need no download
TASKS = (*DATASETS, *OWN)
MAIN_METHODS = ("direct", "cot", "pal")


def evaluate(
    model: Model,
    source: str | Path,
    methods: Sequence[str] = MAIN_METHODS,
    *,
    limit: int | None = None,
    seed: int = 0,
    examples: str | Path | None = None,
    workers: int = 4,
    folder: Path | None = None,
) -> Run:
    """Run methods on a data set, or on your own file. `examples` names the task whose examples the model sees."""
    if unknown := [method for method in methods if method not in METHODS]:
        raise ThinkTwiceError(f"PAL has no method {unknown[0]!r}. Use one of {', '.join(METHODS)}.")
    task = load_task(examples or DATASETS.get(str(source), {}).get("task", "maths"))
    chosen = sample(_problems(source), limit, seed)
    jobs = [
        Job(
            str(number),
            method,
            problem.question,
            partial(_attempt, model, method, problem, task),
            MOST_CALLS[method],
            inputs=(problem.answer, task, WORDING),
        )
        for method in dict.fromkeys(methods)  # a method at a time, so that a server can reuse its reading of the prompt
        for number, problem in chosen
    ]
    settings = {"examples": task.name, "seed": seed, "limit": limit}
    return run_jobs(Path(source).name, settings, jobs, [model], workers=workers, folder=folder)


def sample(problems: Sequence[Problem], limit: int | None, seed: int = 0) -> list[tuple[int, Problem]]:
    """A random sample, each problem with its number from 1. A larger sample contains every smaller one."""
    if limit is not None and limit < 1:
        raise ThinkTwiceError("A sample needs at least one problem. Try a limit of 20.")
    draw = random.Random(seed)
    order = sorted(range(len(problems)), key=lambda _: draw.random())
    return [(index + 1, problems[index]) for index in sorted(order[:limit])]


def notes(run: Run) -> list[str]:
    return [f"Data: {credit(DATASETS[run.name]['file'])}"] if run.name in DATASETS else []


def _problems(source: str | Path) -> Sequence[Problem]:
    if source in OWN:
        return OWN[str(source)]
    return load_dataset(str(source)) if source in DATASETS else load_problems(source)


def _attempt(model: Model, method: str, problem: Problem, task: Task) -> Scored:
    if isinstance(problem.answer, str):  # a user's file may mix numbers and words
        task = replace(task, answer_type="text")
    solution = METHODS[method](model, problem.question, task)
    result = outcome(solution, problem.answer)
    tries = solution.attempts if method == "vote" else (*solution.attempts, solution)
    sections = [section for attempt in tries for section in _working(attempt)]
    sections.append(Section("Answer", f"{solution.answer} (expected {problem.answer})", result))
    extra = {"answer": solution.answer, "expected": problem.answer}
    return Scored(mark(result), result, tuple(sections), solution.cost, extra)


def _working(solution: Solution) -> list[Section]:
    reply, run = solution.replies[-1], solution.run
    said = Section("Reply", reply.text, reply.badge)
    return [said, Section("Sandbox", run.error or str(solution.answer), run.status)] if run else [said]
