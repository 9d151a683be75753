"""thinktwice eval"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ..ali.auditing.folders import open_audit
from ..errors import ThinkTwiceError
from ..measure import Experiment, run_jobs
from ..pal import METHODS as PAL_METHODS
from ..pal import runs as pal
from ..refine import TASKS as REFINE_TASKS
from ..refine import load_tasks
from ..refine import runs as refine
from ..settings import digest
from ..views.report import write_reports
from .common import add_model_options, count, emit, model_from

TASKS = f"PAL: {', '.join(pal.TASKS)}, or a file of problems. Self-Refine: {', '.join(REFINE_TASKS)}, or a .toml task"
METHODS = f"PAL: {', '.join(PAL_METHODS)} (default: the first three). Self-Refine: {', '.join(refine.LOOPS)}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help=TASKS)
    parser.add_argument("--method", action="append", metavar="NAME", help=f"may be repeated. {METHODS}")
    parser.add_argument("--limit", type=count, metavar="N", help="use this many items; default: all")
    parser.add_argument("--seed", type=count, default=0, metavar="N", help="picks PAL's sample (default 0)")
    parser.add_argument("--examples", metavar="NAME", help="whose examples PAL shows: a task's name or a .toml file")
    parser.add_argument("--rounds", type=count, default=2, metavar="N", help="Self-Refine's most rewrites (default 2)")
    parser.add_argument("--workers", type=count, default=4, metavar="N", help="items at a time (default 4)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to keep the run and write its reports")
    add_model_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.limit == 0:
        raise ThinkTwiceError("A limit of 0 leaves nothing to measure. Try --limit 20.")
    if options.out and _holds_audit(options.out):
        raise ThinkTwiceError(f"{options.out} holds an audit, whose report would be replaced. Choose another folder.")
    if options.task in REFINE_TASKS or options.task.lower().endswith(".toml"):
        result = _self_refine(options)
        top = refine.top_score(options.task)
        notes = refine.notes(result)
    elif options.task in pal.TASKS or Path(options.task).suffix or Path(options.task).exists():
        result = _pal(options)
        top = 1
        notes = pal.notes(result)
    else:
        raise ThinkTwiceError(f"There is no task or file {options.task!r}. {TASKS}.")
    paths = write_reports(result, notes=notes, top=top)
    text = "\n".join([*_summary(result), *notes, f"Report: {paths['html']} (also .csv and .json)"])
    emit(options, result.as_json() | {"notes": notes, "files": paths}, text)
    return int(result.not_run > 0 or all(record.mark == "failed call" for record in result.records))


def _holds_audit(folder: Path) -> bool:
    try:
        open_audit(folder)
    except ThinkTwiceError:
        return False
    return True


def _pal(options: argparse.Namespace) -> Experiment:
    return pal.evaluate(
        model_from(options),
        options.task,
        options.method or pal.MAIN_METHODS,
        limit=options.limit,
        seed=options.seed,
        examples=options.examples,
        workers=options.workers,
        folder=options.out,
    )


def _self_refine(options: argparse.Namespace) -> Experiment:
    if options.examples:
        raise ThinkTwiceError(f"{options.task} is a Self-Refine task, and --examples is for PAL. Leave it out.")
    model = model_from(options)
    jobs = refine.jobs(model, options.task, options.method or ["specific"], limit=options.limit, rounds=options.rounds)
    # An edit to the task's items or prompts makes it a new run.
    settings = {"rounds": options.rounds, "limit": options.limit, "task": digest(load_tasks(options.task))[:12]}
    return run_jobs(Path(options.task).name, settings, jobs, [model], workers=options.workers, folder=options.out)


def _summary(result: Experiment) -> Iterator[str]:
    yield f"{result.name}, on {' and '.join(result.models)} (95% intervals in brackets)"
    for arm in result.arms:
        outcomes = ", ".join(f"{number} {outcome}" for outcome, number in result.outcomes(arm).items())
        yield f"{arm}: {result.measure(arm)}\n  {outcomes}\n  {result.arm_cost(arm)}"
    for (a, b), paired in result.comparisons().items():
        split = f"{paired.first_better} better, {paired.second_better} worse, {paired.ties} the same"
        yield f"{a} against {b}: {split} (p = {paired.p_value:.2g})"
    if failed := [record for record in result.records if record.mark == "failed call"]:
        cause = failed[0].sections[0].text
        yield f"Failed calls: {len(failed)}. The same command tries them again. The first: {cause}"
    if result.not_run:
        yield f"Not run: {result.not_run}. The same command goes on from here."
