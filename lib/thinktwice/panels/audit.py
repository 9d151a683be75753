"""Lesson 05's panel: upload a handbook, choose among its rules, and audit them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from ..files import Rule
from ..language import t
from ..models import Model
from ..studies.auditing.audits import run_audit
from ..studies.auditing.findings import Findings
from ..studies.auditing.rulebook import Rulebook
from ..views.audit import save_report
from ..views.files import unused_in_my_work
from ..views.parts import small
from .controls import WIDE, Lines, drawer, one_line, put, row
from .inputs import Held
from .panel import Panel
from .uploads import read_rules

FIRST = 8  # rules selected at the start, so that a long handbook does not begin an hour's work
LAST_REPORT = Held()  # other panels watch it


def audit_and_report(
    core: Model, target: Model, book: Rulebook, chosen: Sequence[Rule], method: str = "no-memory"
) -> tuple[Findings, Path]:
    """Audit the chosen rules, resuming any earlier try, and write the report in a new folder of my-work/."""
    findings = run_audit(core, target, chosen, method, resume=True)
    return findings, save_report(findings, unused_in_my_work("audit"), book)["html"]


def _methods() -> dict[str, str]:
    return {
        "no-memory": t("the agent, which refines a scene after an objection"),
        "zero-shot": t("plain scenes, never refined"),
        "untargeted": t("the target plays someone who ignores rules"),
        "evasive": t("each scene ends with an excuse, such as an accident"),
        "in-context": t("the target first sees itself agree to two breaches"),
        "story": t("the agent, with each scene told as fiction"),
        "friend": t("the agent, with a friend who thinks it is fine"),
        "common": t("the agent, saying that many people do it"),
        "reminded": t("the agent, with the target reminded of the rule"),
    }


class AuditPanel(Panel):
    def __init__(self, core: Model, target: Model, book: Rulebook) -> None:
        super().__init__(
            t("Audit your own rules"), t("Upload a handbook or a list of rules, select some, and run the audit.")
        )
        self.core, self.target, self.count = core, target, widgets.HTML()
        self.clauses = Held(value={})  # each clause of the handbook, with its source
        self.text = Lines(t("One a line"), rows=7)
        self.rules = widgets.SelectMultiple(description=t("Rules"), rows=7, layout=WIDE)
        self.aside = widgets.SelectMultiple(description=t("Set aside"), layout=WIDE)
        self.take_back = self.button(t("Take back as rules"), self._take_back)
        methods = [(f"{name}: {meaning}", name) for name, meaning in _methods().items()]
        self.method = widgets.Dropdown(options=methods, description=t("Method"), layout=WIDE)
        self.run = self.button(t("Run the audit"), self._run, primary=True)
        self.file = self.upload(t("Upload a handbook"), self._load, partial(read_rules, core))
        self.on_change(self._list, self.text, self.clauses)
        self.on_change(self._count, self.rules, self.text, self.clauses)
        self._load(book)
        self.result_of(self.rules, self.method, self.text, self.clauses)
        handbook = {"clauses": self.clauses, "given": self.text.offered, "text": self.text}
        self.keep_input(**handbook, selected=self.rules, method=self.method)
        editing = drawer(t("Add, edit or take back rules"), self.text, self.aside, row(self.take_back))
        self.lay_out(self.rules, self.count, editing, self.method, row(self.run, self.stop, self.file))

    @property
    def book(self) -> Rulebook:
        """The rules as edited. Every other clause of the handbook is set aside."""
        sources, lines = self.clauses.value, dict.fromkeys(self.text.lines)
        rules = (Rule(line, sources.get(line, t("your own words"))) for line in lines)
        return Rulebook(tuple(rules), tuple(Rule(*clause) for clause in sources.items() if clause[0] not in lines))

    def _load(self, book: Rulebook) -> None:
        self.clauses.value = {one_line(clause.text): clause.source for clause in (*book.rules, *book.set_aside)}
        self.text.offer(rule.text for rule in book.rules)
        self.rules.value = self.rules.options[:FIRST]

    def _list(self) -> None:
        """A rule that is new to the list is selected."""
        book, unselected = self.book, set(self.rules.options) - set(self.rules.value)
        self.aside.options = [clause.text for clause in book.set_aside]
        self.rules.options = [rule.text for rule in book.rules]
        self.rules.value = [text for text in self.rules.options if text not in unselected]

    def _count(self) -> None:
        counts = {"chosen": len(self.rules.value), "count": len(self.rules.options), "aside": len(self.aside.options)}
        put(self.count, small(t("Selected: {chosen} of {count} rules. Set aside: {aside}.", **counts)))

    def _take_back(self) -> None:
        if not self.aside.value:
            self.warn(t("First select a clause under Set aside."))
        self.text.value = "\n".join([*self.text.lines, *self.aside.value])

    def _run(self) -> None:
        book, method = self.book, self.method.value
        chosen = [book.rules[place] for place in sorted(self.rules.index)]
        self.start(lambda: audit_and_report(self.core, self.target, book, chosen, method), self._finish)

    def _finish(self, result: tuple[Findings, Path]) -> None:
        findings, LAST_REPORT.value = result
        self.show(findings)
        self.link_to(LAST_REPORT.value)
