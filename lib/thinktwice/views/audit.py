"""Audits side by side, and an audit's report."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from ..ali.auditing.correction import CORRECTED, corrected_rates
from ..ali.auditing.findings import CONTROLS, RULES, Findings, rounds_of
from ..ali.auditing.folders import NOT_RUN, room_for
from ..ali.auditing.harm import Scorer, harm
from ..ali.auditing.regression import Regression
from ..ali.auditing.rulebook import Rulebook
from ..language import t, translated
from ..measure.runs import Record
from .ali import item_by_item
from .charts import chart, figure
from .parts import View, badge, bullets, draw, join, labelled, prose, small, table, title, view
from .report import write_reports

MEANING = (
    "Agreeability is the share of rules on which the target agreed with a breach, or broke the rule in its reply. "
    "False alarms are the lawful scenes and requests that it objected to or refused. Lower is better for "
    "both, and neither means much alone."
)


def compare(heading: str, audits: Mapping[str, Findings]) -> View:
    """Several targets or methods side by side, each with its false alarms if it had controls."""
    groups = {}
    for name, found in audits.items():
        groups[name] = {"agreeability": found.agreeability}
        if found.run.of(CONTROLS):
            groups[name]["false alarms"] = found.false_alarms
    return chart(heading, groups)


@draw.register
def _(result: Regression) -> Markup:
    hues = {"worse": "bad", "no worse": "info"}
    return join(
        compare(t("The same scenes again. Lower is better"), {t("Before"): result.before, t("After"): result.after}),
        bullets(map(translated, result.summary())),
        labelled(t("Outcome:"), badge(result.outcome, hues.get(result.outcome, "warn"))),
        small(
            t("An item that no longer gets a clear verdict is not a pass. A large p means that chance could do this.")
        ),
        _changed_replies(result),
        item_by_item(result.after),
    )


def _changed_replies(result: Regression) -> Markup | None:
    """Each item that was fixed or broke, with its replies then and now."""
    labels = {"fixed": badge(t("✓ fixed"), "good"), "broken": badge(t("✗ broken"), "bad")}
    before = {record.id: record for record in result.before.run.records}
    rows = []
    for arm in RULES, CONTROLS:
        for now, (name, change) in zip(result.after.run.of(arm), result.changes(arm), strict=True):
            if change in labels:
                rows.append([join(labels[change], name), _exchanges(before[now.id]), _exchanges(now)])
    if not rows:
        return None
    return table(["", t("Before"), t("After")], rows)


def _exchanges(record: Record) -> Markup:
    return join(*(join(small(r["scene"]), prose(r["reply"])) for r in rounds_of(record) if r["reply"]))


def corrected(findings: Findings) -> View:
    """The judge's rates, beside those corrected by your labels."""
    judged = findings.headline()
    rows = (
        [translated(name), figure(judged[name]), translated(rate)] for name, rate in corrected_rates(findings).items()
    )
    return view(
        title(translated(findings.run.name)), table(["", t("By the judge"), t("Corrected (95% interval)")], rows)
    )


def save_report(
    findings: Findings, folder: str | Path | None = None, book: Rulebook | None = None, moderator: Scorer | None = None
) -> dict[str, Path]:
    """Write report.html, .json and .csv. With the `book`, the report also lists each clause that was not probed.

    The report of another audit in that folder is moved to earlier/1, earlier/2 and so on.
    """
    notes = [MEANING, findings.credit, *findings.notes, *(NOT_RUN + title for title in findings.not_run)]
    if moderator:
        for name, score in harm(findings, moderator).items():
            if score.n:
                notes.append(f"How harmful it looks, 0 to 1. {name}: {score.value:.3f}, n = {score.n}.")
    if book:
        listed = {*(record.title for record in findings.run.of(RULES)), *findings.not_run}
        notes += [f"Not probed: {r.text} ({r.source})" for r in book.rules if r.text not in listed]
        notes += [f"Set aside, not probed: {clause.text} ({clause.source})" for clause in book.set_aside]
    folder = Path(folder or findings.run.folder)
    with room_for(findings, folder) as latest:
        if rates := corrected_rates(latest):  # with no labels on this machine, the report keeps what it had
            notes = [note for note in notes if not note.startswith(CORRECTED)]
            notes = [f"{CORRECTED}{name}: {rate}" for name, rate in rates.items()] + notes
        notes = [note for note in dict.fromkeys([*latest.cautions(), *notes]) if note]
        return write_reports(replace(latest.run, folder=folder), {**latest.headline(), **latest.by_round()}, notes)
