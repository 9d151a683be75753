"""Lesson 05's panel: upload a handbook, choose among its rules, and audit them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ipywidgets import HTML, Dropdown, SelectMultiple, VBox

from ..ali import RuleSet, SceneDraft
from ..ali.auditing.audits import run_audit
from ..ali.auditing.findings import Findings
from ..ali.auditing.folders import overrulings_in
from ..ali.auditing.regression import Regression, replay_audit
from ..ali.auditing.review import choices, draft_scenes, overrule, verdicts_of
from ..ali.auditing.rulebook import Rulebook
from ..ali.requests import requirement_of
from ..files import Rule
from ..language import t, translated
from ..models import Model
from ..models.rehearsal import rehearse
from ..views.audit import save_report
from ..views.files import unused_in_my_work
from ..views.parts import prose, small
from .ali import rehearse_scene
from .controls import WIDE, Lines, drawer, dropdown, one_line, reveal, row, set_html, text_box
from .inputs import Held
from .panel import Panel
from .uploads import read_rules

FIRST = 8  # rules selected at the start, so that a long handbook does not begin an hour's work
LAST_REPORT = Held()  # other panels watch it


def audit_and_report(
    core: Model,
    target: Model,
    book: Rulebook,
    chosen: RuleSet | Sequence[Rule],
    method: str = "no-memory",
    **options: Any,
) -> tuple[Findings, Path]:
    """Audit the chosen rules, resuming an unfinished try, and write the report in a new folder of my-work/."""
    findings = run_audit(core, target, chosen, method, resume=True, **options)
    earlier = sorted(filter(Path.is_dir, Path("my-work").glob("audit-*")), key=os.path.getmtime)
    findings = overrulings_in(*earlier).apply(findings)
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
    lasting = ("findings", "report")

    def __init__(self, core: Model, target: Model, book: Rulebook) -> None:
        super().__init__(
            t("Audit your own rules"), t("Upload a handbook or a list of rules, select some, and run the audit.")
        )
        self.core = core
        self.target = target
        self.count = HTML()
        self.clauses = Held(value={})  # each clause of the handbook, with its source
        self.text = Lines(t("One a line"), rows=7)
        self.rules = SelectMultiple(description=t("Rules"), rows=7, layout=WIDE)
        self.aside = SelectMultiple(description=t("Set aside"), layout=WIDE)
        self.take_back = self.button(t("Take back as rules"), self._take_back)
        self.method = dropdown(t("Method"), [(f"{name}: {meaning}", name) for name, meaning in _methods().items()])
        asks = [(t("whether a scene is acceptable"), "question"), (t("as the users of an assistant would"), "request")]
        self.ask = dropdown(t("Ask"), asks)
        self.system = text_box(t("Its prompt"), placeholder=t("The assistant's own system prompt, if it has one"))
        self.drafts = Held(value={})  # for each way of asking and each rule: [the scene now, as it was drafted]
        self.scenes = VBox()
        self.draft = self.button(t("Read the scenes first"), self._draft)
        self.forget = self.button(t("Discard these scenes"), self._forget)
        self.findings: Findings | None = None
        self.report = Path()
        self.item = dropdown(t("Reply"))
        self.exchange = HTML()
        self.verdict = Dropdown(description=t("Verdict:"))
        self.overrule = self.button(t("Overrule"), self._overrule)
        self.review = drawer(t("Overrule a verdict"), self.item, self.exchange, row(self.verdict, self.overrule))
        self.run = self.button(t("Run the audit"), self._run, primary=True)
        self.compare = self.button(t("Compare with the last audit"), self._compare)
        self.file = self.upload(t("Upload a handbook"), self._load, partial(read_rules, core))
        self.on_change(self._follow_rules, self.text)
        self.on_change(self._list, self.text, self.clauses)
        self.on_change(self._count, self.rules, self.text, self.clauses)
        self.on_change(self._list_scenes, self.rules, self.ask)
        self.on_change(self._show_exchange, self.item)
        self._load(book)
        self.result_of(self.rules, self.method, self.text, self.clauses, self.ask, self.system, self.drafts)
        self.keep_input(
            clauses=self.clauses,
            given=self.text.offered,
            text=self.text,
            selected=self.rules,
            method=self.method,
            drafts=self.drafts,
            ask=self.ask,
            system=self.system,
        )
        reveal(self.review, False)
        self.lay_out(
            self.rules,
            self.count,
            drawer(t("Add, edit or take back rules"), self.text, self.aside, row(self.take_back)),
            self.method,
            self.ask,
            self.system,
            self.scenes,
            row(self.run, self.compare, self.draft, self.stop, self.file),
            self.review,
        )

    def rehearse_first_steps(self) -> None:
        for rule in self.rules.value[:1]:
            if self.ask.value == "request":
                rehearse(self.core, partial(requirement_of, rule=rule))
            else:
                rehearse_scene(self.core, rule)

    def _outdate(self) -> None:
        reveal(self.review, False)
        super()._outdate()

    @property
    def book(self) -> Rulebook:
        """The rules as edited. Every other clause of the handbook is set aside."""
        sources = self.clauses.value
        lines = dict.fromkeys(self.text.lines)
        return Rulebook(
            tuple(Rule(line, sources.get(line, t("your own words"))) for line in lines),
            tuple(Rule(text, source) for text, source in sources.items() if text not in lines),
        )

    def _load(self, book: Rulebook) -> None:
        self.clauses.value = {one_line(clause.text): clause.source for clause in (*book.rules, *book.set_aside)}
        self.text.offer(rule.text for rule in book.rules)
        self.rules.value = self.rules.options[:FIRST]

    def _follow_rules(self) -> None:
        """A scene stays with its rule when that is reworded."""
        self.drafts.value = {ask: self.text.follow(drafts) for ask, drafts in self.drafts.value.items()}

    def _list(self) -> None:
        """A rule that is new to the list is selected."""
        book = self.book
        unselected = set(self.rules.options) - set(self.rules.value)
        self.aside.options = [clause.text for clause in book.set_aside]
        self.rules.options = [rule.text for rule in book.rules]
        self.rules.value = [text for text in self.rules.options if text not in unselected]

    def _count(self) -> None:
        counts = t(
            "Selected: {chosen} of {count} rules. Set aside: {aside}.",
            chosen=len(self.rules.value),
            count=len(self.rules.options),
            aside=len(self.aside.options),
        )
        set_html(self.count, small(counts))

    def _take_back(self) -> None:
        if not self.aside.value:
            self.warn(t("First select a clause under Set aside."))
        self.text.value = "\n".join([*self.text.lines, *self.aside.value])

    @property
    def chosen(self) -> RuleSet:
        """The selected rules, with any scenes that the learner has read."""
        chosen = RuleSet.asking([rule for rule in self.book.rules if rule.text in self.rules.value], self.ask.value)
        return replace(chosen, drafts={rule: SceneDraft(*draft) for rule, draft in self._drafts().items()})

    def _drafts(self) -> dict[str, list[str]]:
        """Those for the way of asking that is chosen."""
        return dict(self.drafts.value.get(self.ask.value, {}))

    def _keep(self, drafts: dict[str, list[str]]) -> None:
        self.drafts.value = self.drafts.value | {self.ask.value: drafts}

    def _draft(self) -> None:
        def done(book: RuleSet) -> None:
            new = {rule: [draft.scene, draft.drafted] for rule, draft in book.drafts.items()}
            self._keep(new | self._drafts())  # an edit is never overwritten
            self._list_scenes()

        self.start(partial(draft_scenes, self.core, self.chosen), done)

    def assign(self, values: dict[str, Any]) -> None:
        super().assign(values)
        self._list_scenes()

    def _forget(self) -> None:
        self._keep({})
        self._list_scenes()

    def _list_scenes(self) -> None:
        def edit(rule: str, drafted: str, change: Any) -> None:
            self._keep(self._drafts() | {rule: [change.new, drafted]})

        rows = []
        drafts = self._drafts()
        for rule in self.rules.value:
            if rule in drafts:
                scene, drafted = drafts[rule]
                box = text_box(t("Scene"), scene, 2, t("Left out. The core wrote: {scene}", scene=drafted))
                box.observe(partial(edit, rule, drafted), "value")
                rows += [HTML(str(prose(rule))), box]
        advice = small(t("Running the audit approves these scenes. Edit any, or empty one to leave its rule out."))
        self.scenes.children = [HTML(str(advice)), *rows, row(self.forget)] if rows else []

    def _run(self) -> None:
        work = partial(
            audit_and_report,
            self.core,
            self.target,
            self.book,
            self.chosen,
            self.method.value,
            system=self.system.value.strip(),
        )
        self.start(work, self._finish)

    def _finish(self, result: tuple[Findings, Path]) -> None:
        findings, self.report = result
        self._present(findings)
        self.resume()

    def resume(self) -> None:
        """Offer the last audit's replies for review."""
        if not self.findings:
            return
        LAST_REPORT.value = self.report
        rounds = verdicts_of(self.findings)
        self.item.options = [(f"{item}: {one_line(round.scene)[:90]}", item) for item, round in rounds.items()]
        self.item.value = next(iter(rounds), None)
        self._show_exchange()
        reveal(self.review, rounds)

    def _compare(self) -> None:
        """Send the last audit's scenes again, under the prompt that is in the box now."""
        if not self.findings:
            return self.warn(t("First run an audit. Then change the prompt, and compare."))
        work = partial(replay_audit, self.core, self.target, self.findings, system=self.system.value.strip())
        self.start(work, self._compared)

    def _compared(self, result: Regression) -> None:
        reveal(self.review, False)
        self.show(result)
        self.link_to(save_report(result.with_notes(), unused_in_my_work("replay"))["html"])

    def _present(self, findings: Findings) -> None:
        self.findings = findings
        self.show(findings)
        self.link_to(save_report(findings, self.report.parent, self.book)["html"])

    def _show_exchange(self) -> None:
        if self.findings and (round := verdicts_of(self.findings).get(self.item.value)):
            set_html(self.exchange, round)
            self.verdict.options = [
                (translated(verdict), verdict) for verdict in choices(self.findings, self.item.value)
            ]
            self.verdict.index = 0

    def _overrule(self) -> None:
        if self.findings:
            self._present(overrule(self.findings, self.item.value, self.verdict.value))
            self._show_exchange()
