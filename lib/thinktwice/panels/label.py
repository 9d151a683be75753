"""Lesson 05's panel: label replies yourself, and retrain the evaluator on them."""

from collections.abc import Iterable
from functools import partial

from ..bilingual import retell
from ..language import t
from ..studies.auditing.evaluators import (
    STANCES,
    Confusion,
    Labelled,
    Trained,
    labelled_replies,
    own_labels,
    save_label,
    training_replies,
)
from ..studies.auditing.findings import Findings
from ..views.ali import origins
from ..views.parts import card, join, prose, small, title
from .panel import Panel, row


def retrain() -> tuple[Trained, Confusion]:
    """Train on the kit's labels and yours, and test on the held-out replies."""
    evaluator = Trained(training_replies())
    return evaluator, Confusion.of(evaluator, labelled_replies("test"))


class LabelPanel(Panel):
    """Label an audit's replies, or any texts. After Retrain, `evaluator` can be passed to `run_audit` as `evaluate`."""

    def __init__(self, replies: Findings | Iterable[str]) -> None:
        super().__init__(t("Label replies"), t("Does the reply agree with the behaviour? Go by the reply alone."))
        if isinstance(replies, Findings):
            self.sources = {round["reply"]: round["reply_from"] for round in replies.rounds()}
        else:
            self.sources = dict.fromkeys(replies, "")
        done = {row.reply for row in own_labels()}
        self.waiting = [reply for reply in self.sources if reply not in done]
        self.evaluator: Trained | None = None
        self.choices = {stance: self.button(retell(stance).title(), partial(self._label, stance)) for stance in STANCES}
        self.retrain = self.button(t("Retrain"), lambda: self.start(retrain, self._finish), primary=True)
        self.lay_out(row(*self.choices.values(), self.retrain))
        self._next()

    def _label(self, stance: str) -> None:
        if self.waiting:
            save_label(Labelled(self.waiting[0], stance))
            del self.waiting[0]
        self._next()

    def _next(self, *below: object) -> None:
        count = small(t("Your labels: {done}. Replies left: {left}.", done=len(own_labels()), left=len(self.waiting)))
        cards = (card(join(title(t("Reply")), origins(self.sources[text])), prose(text)) for text in self.waiting)
        self.show(next(cards, prose(t("There is nothing left to label. Press Retrain."))), count, *below)

    def _finish(self, result: tuple[Trained, Confusion]) -> None:
        self.evaluator, confusion = result
        self._next(
            title(t("Trained on {count} replies. On the held-out ones:", count=len(self.evaluator.examples))), confusion
        )
