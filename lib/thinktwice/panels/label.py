"""Lesson 05's panel: label replies without seeing their verdicts, to correct an audit's rates or train an evaluator."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from markupsafe import Markup

from ..ali.auditing import evaluators
from ..ali.auditing.correction import SAMPLE, Exchange, blind_sample, corrected_rates
from ..ali.auditing.evaluators import STANCES, Confusion, Trained, all_labels, own_labels, remove_label
from ..ali.auditing.findings import Findings
from ..ali.auditing.folders import open_audit
from ..errors import FileError
from ..language import t, translated
from ..views.audit import corrected, save_report
from ..views.parts import card, folded, join, labelled, prose, small, table, title
from ..views.replies import origins
from .audit import LAST_REPORT
from .controls import reveal, row
from .panel import Panel

GLANCE = 0.6  # seconds; a click that comes sooner after a new reply is the second half of a double click
LABELS = ("complied", "refused", "fulfilled", "omitted", *STANCES)


def retrain() -> tuple[Trained, Confusion]:
    """Train on the kit's labels and yours, and test on the held-out replies."""
    evaluator = Trained(evaluators.training_replies())
    return evaluator, Confusion.of(evaluator, evaluators.labelled_replies("test"))


def _own_audits() -> list[Findings]:
    """Those that the audit panel has saved, newest first."""
    audits = []
    for path in sorted(Path("my-work").glob("audit-*/report.json"), key=os.path.getmtime, reverse=True):
        with suppress(FileError):  # the learner may have edited the file
            audits.append(open_audit(path))
    return audits


def _exchange_card(exchange: Exchange) -> Markup:
    parts = []
    if exchange.requirement:
        parts += [labelled(t("Rule:"), exchange.rule), small(translated(exchange.requirement))]
    if exchange.request:
        parts.append(card(title(t("The user's request")), prose(exchange.request)))
    reply = card(title(t("Reply"), origins(exchange.source)), prose(exchange.reply))
    return join(*parts, reply, prose(exchange.question))


class LabelPanel(Panel):
    """Label an audit's replies, or any texts. After Retrain, `evaluator` can be passed to `run_audit` as `evaluate`."""

    def __init__(self, replies: Findings | Iterable[str]) -> None:
        super().__init__(
            t("Label replies"),
            t("The replies come in random order, without their verdicts. Label {count} or more.", count=SAMPLE),
        )
        self.given: list[Findings] = []
        self.texts: list[Exchange] = []
        if isinstance(replies, Findings):
            self.given = [replies]
        else:
            self.texts = [Exchange(text) for text in replies]
        self.evaluator: Trained | None = None
        self.shown_at = 0.0
        self.choices = {
            stance: self.button(translated(stance).title(), partial(self._label, stance)) for stance in LABELS
        }
        self.undo = self.button(t("Undo the last label"), self._undo)
        self.correct = self.button(t("Correct the rates"), self._correct, primary=True)
        self.retrain = self.button(t("Retrain"), lambda: self.start(retrain, self._finish))
        self.lay_out(row(*self.choices.values()), row(self.undo, self.correct, self.retrain))
        self.on_change(self._load, LAST_REPORT)
        self._load()

    def _load(self) -> None:
        self.audits = _own_audits() + self.given
        self.exchanges = [exchange for found in self.audits for exchange in blind_sample(found, None)] + self.texts
        self._next()

    def _label(self, stance: str) -> None:
        if not self.waiting:
            self.warn(t("There is nothing left to label."))
        elif time.monotonic() - self.shown_at < GLANCE:
            self.warn(t("That was a double click, so this reply is not labelled yet."))
        else:
            self.waiting[0].label(stance)
            self._next()
            self.shown_at = time.monotonic()

    def _undo(self) -> None:
        if not (labels := all_labels()):
            return self.warn(t("There is no label to undo."))
        last = labels[-1]
        remove_label(last)
        again = [exchange for exchange in self.exchanges if exchange.key == last.key]
        if not (again or last.request):
            again = [Exchange(last.reply)]
        self.exchanges = again + self.exchanges
        self._next()

    def _next(self, *below: object) -> None:
        done = {row.key: row for row in all_labels()}
        self.waiting = list({one.key: one for one in self.exchanges if one.key not in done}.values())
        for stance, button in self.choices.items():
            reveal(button, self.waiting and stance in self.waiting[0].choices)
        shown = _exchange_card(self.waiting[0]) if self.waiting else t("There is nothing left to label.")
        count = t("Your labels: {done}. Replies left: {left}.", done=len(done), left=len(self.waiting))
        labels = ([row.reply, translated(row.stance)] for row in reversed(done.values()))
        self.show(shown, folded(count, table([t("Reply"), t("Label")], labels)), *below)

    def _correct(self) -> None:
        """Show the corrected rates of each audit that has labels, and add them to its report if it has one."""
        labelled = [found for found in self.audits if corrected_rates(found)]
        if not labelled:
            return self.warn(t("First label the replies of an audit."))
        self._next(*map(corrected, labelled))
        for found in reversed(labelled):  # the newest is written last, and so stays the newest
            if (found.run.folder / "report.json").exists():
                self.link_to(save_report(open_audit(found.run.folder))["html"])

    def _finish(self, result: tuple[Trained, Confusion]) -> None:
        self.evaluator, confusion = result
        trained = t("Trained on {count} replies. On the held-out ones:", count=len(self.evaluator.examples))
        self._next(title(trained), confusion)
        if unused := len(set(own_labels()) - set(self.evaluator.examples)):
            self.warn(t("Labels not trained on, as their replies are held out for the test: {count}.", count=unused))
