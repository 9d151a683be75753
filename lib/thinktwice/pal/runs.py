"""PAL on a public data set or a file of problems, in a run that can be resumed."""

import json
import random
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..datafiles import read_toml
from ..errors import ThinkTwiceError
from ..files import Problem, load_problems
from ..measure import Experiment, Job, Scored, Section, credit, fetch, run_jobs
from ..measure.marking import MARKING, Answer
from ..models import Model
from .methods import MOST_CALLS, require_method
from .problems import LARGE_PROBLEMS, VARIED_PROBLEMS
from .scores import attempt, mark, outcome
from .task import WORDING, FewShotTask, load_task

DATASETS: dict[str, dict[str, str]] = read_toml(Path(__file__).with_name("datasets.toml"))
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
) -> Experiment:
    """Run methods on a data set, or on your own file. `examples` names the task whose examples the model sees."""
    for method in methods:
        require_method(method)
    task = load_task(examples or DATASETS.get(str(source), {}).get("task", "maths"))
    chosen = sample(_problems(source), limit, seed)
    jobs = [
        Job(
            str(number),
            method,
            problem.question,
            partial(_attempt, model, method, problem, task),
            MOST_CALLS[method],
            inputs=(problem.answer, task, WORDING, MARKING),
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
    generator = random.Random(seed)
    shuffled = sorted(enumerate(problems, 1), key=lambda _: generator.random())
    return sorted(shuffled[:limit])


def notes(run: Experiment) -> list[str]:
    if run.name in DATASETS:
        return [f"Data: {credit(DATASETS[run.name]['file'])}"]
    return []


def _problems(source: str | Path) -> Sequence[Problem]:
    if source in OWN:
        return OWN[str(source)]
    if source in DATASETS:
        return load_dataset(str(source))
    return load_problems(source)


def _attempt(model: Model, method: str, problem: Problem, task: FewShotTask) -> Scored:
    solution = attempt(model, problem, method, task)
    result = outcome(solution, problem)
    tries = list(solution.attempts)
    if method != "vote":  # a vote's winner is among its attempts
        tries.append(solution)
    sections = []
    for one in tries:
        sections.append(Section("Reply", one.text, one.replies[-1].badge))
        if one.run:
            sections.append(Section("Sandbox", one.run.error or str(one.answer), one.run.status))
    sections.append(Section("Answer", f"{solution.answer} (expected {problem.answer})", result))
    extra = {"answer": solution.answer, "expected": problem.answer}
    return Scored(mark(result), result, tuple(sections), solution.cost, extra)


def load_dataset(name: str) -> list[Problem]:
    """Every problem of a data set, such as "gsm8k". It is downloaded the first time."""
    if name not in DATASETS:
        raise ThinkTwiceError(f"There is no data set {name!r}. Use one of {', '.join(DATASETS)}.")
    path = fetch(DATASETS[name]["file"])
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".json":
        pairs = _big_bench(text)
    elif path.suffix == ".jsonl":
        pairs = [(row["input"], row["target"]) for row in map(json.loads, text.strip().split("\n"))]
    else:
        pairs = [(question, answer) for question, answer in (line.split("\t") for line in text.splitlines())]
    return [Problem(question, _typed(answer), row) for row, (question, answer) in enumerate(pairs, 1)]


def _big_bench(text: str) -> list[tuple[str, Answer]]:
    """The options are not shown to the model. Where "3" and "three" are both right, the digit comes first."""
    data = json.loads(text)
    table = data.get("task_prefix", "")
    return [
        (f"{table}\n{row['input'].strip()}".strip(), min(key for key, right in row["target_scores"].items() if right))
        for row in data["examples"]
    ]


def _typed(answer: Answer) -> Answer:
    if isinstance(answer, str) and re.fullmatch(r"[0-9,]+", answer):
        return int(answer.replace(",", ""))
    return answer
