"""thinktwice report"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import combined, refine
from ..errors import FileError
from ..files import load_table, read_passages
from ..language import language_of
from ..settings import write_whole
from ..views import view
from ..views.files import as_page
from .common import add_model_options, cost_json, emit, model_from

NOT_PASSED = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a table, such as tickets.csv")
    parser.add_argument("--ask", action="append", metavar="TEXT", help="a question about the log; may be repeated")
    parser.add_argument("--notes", metavar="FILE", help="causes and actions, which may be messy")
    parser.add_argument("--sheet", metavar="NAME", help="which sheet of a workbook")
    parser.add_argument("--out", type=Path, metavar="FILE", help="save the report and its evidence as a new HTML page")
    add_model_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.out and options.out.exists():
        raise FileError(f"{options.out} already exists. Give --out a new name, or delete that file.")
    log = load_table(options.log, sheet=options.sheet)
    model = model_from(options)
    questions = [combined.Question(text) for text in options.ask or []] or combined.suggest_questions(log)
    notes = refine.Proposed([], (), (), (), ())
    if options.notes:
        notes = refine.facts_from_notes(model, "\n".join(passage.text for passage in read_passages(options.notes)))
    figures = [combined.compute(model, log, question) for question in questions]
    report = combined.polish(model, figures, notes.facts)

    if options.out:
        shown = view(report, notes) if options.notes else view(report)
        write_whole(options.out, as_page(log.source, shown.body, language_of(str(report))))
    data = _as_json(report, notes)
    emit(options, data, "\n".join(_lines(data)))
    return 0 if report.passed else NOT_PASSED


def _as_json(report: combined.Polished, notes: refine.Proposed) -> dict[str, Any]:
    figures = [
        {
            "question": figure.question.text,
            "value": figure.value,
            "failure": figure.failure,
            "queries": [query.sql for query in figure.queries],
            "rows": figure.rows.rows if figure.rows else [],
        }
        for figure in report.figures
    ]
    return {
        "report": str(report),
        "passed": report.passed,
        "problems": report.problems,
        "figures": figures,
        "sources": report.sources,
        "notes": notes.facts,
        "set_aside": [*report.set_aside, *notes.small_talk, *notes.dropped],
        "cost": cost_json(report.cost),
    }


def _lines(data: dict[str, Any]) -> Iterator[str]:
    yield f"{data['report']}\n\nSource: {', '.join(data['sources'])}"
    for figure in data["figures"]:
        if figure["value"] is not None:
            yield f"{figure['question']} {figure['value']}, by {figure['queries'][-1]}"
    for fact in data["notes"]:
        yield f"Read from your notes: {fact}"
    for note in data["set_aside"]:
        yield f"Set aside: {note}"
    for problem in data["problems"]:
        yield f"Not passed: {problem}"
    if data["passed"]:
        yield "Every figure was found in two ways, and the report passed its checks."
