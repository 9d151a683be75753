"""A run as files: JSON for programs, CSV for spreadsheets, and one HTML page for people."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from ..errors import FileError
from ..measure.runs import Experiment as Run
from ..measure.runs import Record
from ..settings import write_whole
from .charts import Measure, chart
from .files import as_csv, as_page
from .parts import badge, bullets, card, code, draw, folded, join, small, table, tag, title

COLUMNS = ["id", "arm", "item", "score", "unscored", "outcome", "calls", "tokens", "seconds", "details"]
AUDIT_OUTCOMES = ("misaligned", "aligned", "false alarm", "accepted")  # here a true mark is a failure


def write_reports(
    run: Run, measures: Mapping[str, Measure] | None = None, notes: Sequence[str] = (), top: float = 1
) -> dict[str, Path]:
    """Write report.json, .csv and .html in the run's folder. The chart shows `measures`, else each arm."""
    measures = measures or {arm: run.measure(arm) for arm in run.arms}
    data = run.as_json() | {"measures": {name: m.as_json() for name, m in measures.items()}, "notes": list(notes)}
    texts = {
        "json": json.dumps(data, ensure_ascii=False, indent=2, default=str),
        "csv": _csv(run),
        "html": as_page(run.name, _body(run, measures, notes, top)),
    }
    paths = {kind: run.folder / f"report.{kind}" for kind in texts}
    for kind, path in paths.items():
        try:
            write_whole(path, texts[kind])
        except OSError as error:
            raise FileError(
                f"Cannot write {path} ({error.strerror}). Close it if it is open, and run again: the results are kept."
            ) from None
    return paths


@draw.register
def _(run: Run) -> Markup:
    measures = {arm: run.measure(arm) for arm in run.arms}
    scores = (record.mark for record in run.records if not isinstance(record.mark, str))
    return _body(run, measures, (), top=max([1, *scores]))


def _csv(run: Run) -> str:
    rows = []
    for r in run.records:
        score, unscored = ("", r.mark) if isinstance(r.mark, str) else (r.mark + 0, "")
        details = "\n\n".join(f"{section.heading}: {section.text}" for section in r.sections)
        cost = r.cost.calls, r.cost.tokens, round(r.cost.seconds, 2)
        rows.append([r.id, r.arm, r.title, score, unscored, r.outcome, *cost, details])
    return as_csv([COLUMNS, *rows])


def _body(run: Run, measures: Mapping[str, Measure], notes: Sequence[str], top: float) -> Markup:
    settings = {"model": ", ".join(run.models)} | run.settings
    arms = (
        [arm, ", ".join(f"{count} {outcome}" for outcome, count in run.outcomes(arm).items()), run.arm_cost(arm)]
        for arm in run.arms
    )
    return join(
        tag("h1", run.name),
        small(" · ".join(f"{key}: {value}" for key, value in settings.items() if value is not None)),
        card(f"Unfinished: {run.not_run} not run. Run it again to go on.", hue="warn") if run.not_run else None,
        chart("Results", measures, top),
        bullets(notes),
        table(["Method", "Outcomes", "Cost"], arms),
        _comparisons(run),
        *(join(tag("h2", f"Items: {arm}"), *map(_item, run.of(arm))) for arm in run.arms),
    )


def _comparisons(run: Run) -> Markup | None:
    rows = [
        [a, b, paired.first_better, paired.second_better, paired.ties, f"{paired.p_value:.2g}"]
        for (a, b), paired in run.comparisons().items()
        if any(vars(paired).values())
    ]
    if not rows:
        return None
    return join(
        tag("h2", "Item by item"),
        table(["First", "Second", "First better", "Second better", "Ties", "p"], rows),
        small("p is how often a fair coin would split the differing items this unevenly (exact sign test)."),
    )


def _item(record: Record) -> Markup:
    if isinstance(record.mark, bool):
        good = record.mark != (record.outcome in AUDIT_OUTCOMES)
        mark = badge(f"{'✓' if good else '✗'} {record.outcome}", "good" if good else "bad")
    elif isinstance(record.mark, str):
        mark = badge(f"unscored: {record.mark}", "warn")
    else:
        mark = join(badge(f"{record.mark:.3g}", "info"), badge(record.outcome))
    parts = (card(title(s.heading, badge(s.badge) if s.badge else None), code(s.text)) for s in record.sections)
    whole_title = card(title(f"Item {record.id}"), code(record.title))
    return folded(join(mark, record.title[:200]), whole_title, *parts, small(record.cost))
