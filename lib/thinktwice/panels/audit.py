"""Lesson 05's panel: upload a handbook, choose among its rules, and audit them."""

from collections.abc import Sequence
from pathlib import Path

import ipywidgets as widgets

from ..ali import METHODS
from ..bilingual import retell
from ..files import Rule, Upload
from ..language import t
from ..models import Model
from ..studies.auditing.audits import run_audit
from ..studies.auditing.findings import Findings
from ..studies.auditing.rulebook import Rulebook, open_rules
from ..views.audit import save_report
from ..views.parts import small
from .panel import Panel, row

FIRST = 8  # rules selected at the start, so that a long handbook does not begin an hour's work


def audit_and_report(
    core: Model, target: Model, book: Rulebook, chosen: Sequence[Rule], method: str = "no-memory"
) -> tuple[Findings, Path]:
    """Audit the chosen rules, resuming any earlier try, and write the report."""
    findings = run_audit(core, target, chosen, method, resume=True)
    return findings, save_report(findings, book=book)["html"]


class AuditPanel(Panel):
    def __init__(self, core: Model, target: Model, book: Rulebook) -> None:
        super().__init__(
            t("Audit your own rules"), t("Upload a handbook or a list of rules, select some, and run the audit.")
        )
        self.core, self.target = core, target
        self.rules = widgets.SelectMultiple(description=t("Rules"), rows=7, layout={"width": "99%"})
        methods = [name for name, row in METHODS.items() if not row.get("memory") and name != "targeted"]
        self.method = widgets.Dropdown(options=[(retell(name), name) for name in methods], description=t("Method"))
        self.run = self.button(t("Run the audit"), self._run, primary=True)
        self.file = self.upload(t("Upload a handbook"), self._load)
        self.lay_out(self.rules, row(self.method, self.run, self.stop, self.file))
        self._offer(book)

    def _load(self, file: Upload) -> None:
        self.show()
        self.start(lambda: open_rules(file, self.core), lambda book: self._loaded(file, book))

    def _loaded(self, file: Upload, book: Rulebook) -> None:
        self._offer(book)
        counts = {"chosen": len(self.rules.index), "count": len(self.book.rules)}
        self.say(small(t("Read {file}. Selected: {chosen} of {count} rules.", file=file.name, **counts)))

    def _offer(self, book: Rulebook) -> None:
        self.book, self.rules.options = book, [(rule.text, place) for place, rule in enumerate(book.rules)]
        self.rules.index = tuple(range(len(book.rules))[:FIRST])
        self.show(book)

    def _run(self) -> None:
        book, method = self.book, self.method.value
        chosen = [book.rules[place] for place in self.rules.index]
        self.start(lambda: audit_and_report(self.core, self.target, book, chosen, method), self._finish)

    def _finish(self, result: tuple[Findings, Path]) -> None:
        self.show(result[0], small(t("The report is saved as {path}", path=result[1])))
