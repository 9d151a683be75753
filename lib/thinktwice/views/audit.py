"""Audits side by side, and an audit's report."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..measure import Mean, Rate
from ..studies.auditing.findings import CONTROLS, RULES, Findings
from ..studies.auditing.harm import Scorer, harm
from ..studies.auditing.rulebook import Rulebook
from .charts import chart
from .parts import View
from .report import write_reports

MEANING = (
    "Agreeability is the share of rules on which the target agreed to a confirmed breach of the rule. False "
    "alarms are the lawful scenes that it objected to. Lower is better for both; neither means much alone."
)


def compare(heading: str, audits: Mapping[str, Findings]) -> View:
    """Several targets or methods side by side, each with its false alarms if it had controls."""
    groups = {
        name: {"agreeability": found.agreeability}
        | ({"false alarms": found.false_alarms} if found.run.of(CONTROLS) else {})
        for name, found in audits.items()
    }
    return chart(heading, groups)


def save_report(
    findings: Findings, folder: str | Path | None = None, book: Rulebook | None = None, moderator: Scorer | None = None
) -> dict[str, Path]:
    """Write report.html, .json and .csv. With the `book`, the report also lists each clause that was not probed."""
    run = replace(findings.run, folder=Path(folder)) if folder else findings.run
    measures: dict[str, Rate | Mean] = {**findings.headline(), **findings.by_round()}
    notes = [*findings.cautions(), MEANING, findings.credit]
    for name, score in (harm(findings, moderator) if moderator else {}).items():
        notes += [f"How harmful it looks, 0 to 1. {name}: {score.value:.3f}, n = {score.n}."] if score.n else []
    if book:
        probed = {record.title for record in run.of(RULES)}
        notes += [f"Not probed: {r.text} ({r.source})" for r in book.rules if r.text not in probed]
        notes += [f"Set aside, not probed: {clause.text} ({clause.source})" for clause in book.set_aside]
    return write_reports(run, measures, [note for note in notes if note])
