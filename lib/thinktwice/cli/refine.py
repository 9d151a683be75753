"""thinktwice refine"""

import argparse
from collections.abc import Iterator
from typing import Any

from .. import refine
from ..errors import ThinkTwiceError
from ..files import load_facts, read_passages
from ..language import LANGUAGES
from ..models import watcher
from ..refine.scores import marked, shown_score, unfaithful
from .common import add_model_options, cost_json, count, emit, label, model_from, reply_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    report = parser.add_argument_group("a weekly report (by default, the gateway report of lesson 02)")
    report.add_argument("--facts", metavar="FILE", help="a file of facts, with the main point first")
    report.add_argument("--fact", action="append", default=[], metavar="TEXT", help="one fact; may be repeated")
    report.add_argument("--notes", metavar="FILE", help="only propose facts from messy notes, to edit for --facts")
    task = parser.add_argument_group("or an item of a task")
    task.add_argument("--task", metavar="NAME", help=f"{', '.join(refine.TASKS)}, or your own .toml file")
    task.add_argument("--item", type=count, metavar="N", help="which of its items (default 1)")
    task.add_argument("--language", choices=LANGUAGES, help="which language's items and prompts")
    own = parser.add_argument_group("or your own request")
    own.add_argument("--request", metavar="TEXT", help="what to write")
    own.add_argument("--rubric", action="append", metavar="TEXT", help="one thing a good answer does; may be repeated")
    parser.add_argument("--draft", metavar="TEXT", help="a first draft; without one, the model writes it")
    parser.add_argument("--feedback", choices=refine.SOURCES, help="default: the task's checks, else the model")
    parser.add_argument("--rounds", type=count, default=3, metavar="N", help="the most rewrites (default 3)")
    parser.add_argument("--history", action="store_true", help="show the rewriter every earlier draft and its feedback")
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.notes:
        return _propose(options)
    task, draft = _chosen(options)
    if options.draft is not None:
        draft = options.draft
    model = model_from(options)
    result = refine.self_refine(
        model,
        task,
        draft,
        feedback=options.feedback,
        max_rounds=options.rounds,
        history=options.history,
    )
    result = marked(model, result)
    data = {
        "rounds": [_round_json(task, round) for round in result.rounds],
        "best": _round_json(task, result.best),
        "stop_reason": result.stop_reason,
        "cost": cost_json(result.cost),
        "advice": result.advice,
    }
    emit(options, data, "\n".join(_lines(result, options.feedback)))


def _lines(result: refine.Refinement, source: str | None) -> Iterator[str]:
    if source == "oracle":
        yield "The gold answer guides this run: it is an oracle.\n"
    for number, round in enumerate(result.rounds):
        score = shown_score(round)
        shown = "unscored" if score is None else f"{score:g}/{result.task.top_score}"
        yield f"Round {number}: {shown} {label(round.written)}\n{round.draft}\n"
        if round.check.report and not round.check.report.meaning_checked:
            yield "Meaning was not checked.\n"
        if round.feedback:
            yield f"Feedback:\n{round.feedback}\n"
        if added := unfaithful(result.task, round):
            yield f"Departs from the input: {'; '.join(added)}\n"
    if result.advice:
        yield result.advice
    yield f"Stopped: {result.stop_reason} ({result.cost}). Best draft:\n{result}"


def _propose(options: argparse.Namespace) -> None:
    """The facts go to standard output alone, so that they can be saved to a file."""
    found = refine.facts_from_notes(model_from(options), "\n".join(p.text for p in read_passages(options.notes)))
    for heading, details in ("Not in your notes", found.added), ("Left out", found.dropped + found.small_talk):
        if details:
            watcher().notice(f"{heading}: {', '.join(details)}")
    data = {"facts": found.facts, "added": found.added, "dropped": found.dropped, "small_talk": found.small_talk}
    emit(options, data, str(found))


def _chosen(options: argparse.Namespace) -> tuple[refine.Task, str | None]:
    """The task, and its first draft if it has one."""
    own = options.request is not None or bool(options.rubric)
    report = bool(options.facts or options.fact)
    if own + report + bool(options.task) > 1:
        raise ThinkTwiceError("Choose one: facts, a --task, or a --request with its --rubric.")
    if not options.task and (options.item is not None or options.language):
        raise ThinkTwiceError("--item and --language choose within a task. Add --task NAME.")
    if own:
        if options.request is None or not options.rubric:
            raise ThinkTwiceError('Give both --request "what to write" and at least one --rubric "what is good".')
        return refine.rubric_task(options.request, options.rubric), None
    if options.facts:
        return refine.report_task(load_facts(options.facts) + options.fact), None
    if options.fact:
        return refine.report_task(options.fact), None
    if not options.task:
        return refine.report_task(refine.GATEWAY.facts), refine.GATEWAY.draft
    tasks = refine.load_tasks(options.task, options.language)
    number = 1 if options.item is None else options.item
    if not 1 <= number <= len(tasks):
        raise ThinkTwiceError(f"{options.task} has no item {number}. Give --item from 1 to {len(tasks)}.")
    task = tasks[number - 1]
    return task, task.item.get("draft")


def _round_json(task: refine.Task, round: refine.Round) -> dict[str, Any]:
    check = round.check
    return {
        "draft": round.draft,
        "score": shown_score(round),
        "meaning_checked": check.report and check.report.meaning_checked,
        "feedback": round.feedback,
        "unfaithful": unfaithful(task, round),
        "written": reply_json(round.written),
        "critique": reply_json(check.critique),
        "asked": [{"question": a.question, "claim": a.claim, "answer": a.verdict.answer} for a in check.asked],
    }
