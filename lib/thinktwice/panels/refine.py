"""Lesson 02's panel: a report scored as you type, and refined a round at a time."""

from collections.abc import Sequence
from dataclasses import replace

import ipywidgets as widgets

from ..bilingual import pick, retell
from ..files import Upload, load_facts
from ..language import t
from ..models import Model
from ..refine import (
    GATEWAY,
    Proposed,
    Refinement,
    Round,
    Task,
    check_report,
    facts_from_notes,
    generate,
    next_round,
    report_task,
    review,
    stop_reason,
)
from ..views.parts import small
from .panel import Panel, drawer, put, row, text_box

ROLES = {"generate": "Generator", "feedback": "Critic", "refine": "Rewriter"}


def one_more_round(
    model: Model, task: Task, rounds: Sequence[Round], draft: str, feedback: str, max_rounds: int
) -> Refinement:
    """Review the first draft if that is not done yet, then rewrite once unless there is a reason to stop."""
    rounds = list(rounds) or [review(model, task, draft.strip() or generate(model, task), feedback)]
    if not stop_reason(rounds, max_rounds):
        rounds.append(next_round(model, task, rounds, feedback))
    return Refinement(task, tuple(rounds), stop_reason(rounds, max_rounds))


class ReportPanel(Panel):
    def __init__(self, model: Model, facts: Sequence[str] = GATEWAY.facts, draft: str = GATEWAY.draft) -> None:
        super().__init__(
            t("Refine a report"), t("Numbers, dates and names are checked as you type. Meaning needs a click.")
        )
        facts, draft = pick(model, (facts, draft))
        self.model, self.task, self.given_draft = model, report_task(facts), draft
        self.rounds: tuple[Round, ...] = ()
        self.began_with: object = None
        self.facts = text_box(t("Facts"), "\n".join(facts), rows=5, placeholder=t("One fact on each line"))
        self.draft = text_box(
            t("Draft"), draft, placeholder=t("Leave this empty to have the model write the first draft")
        )
        self.score = widgets.HTML()
        self.notes = text_box(t("Notes"), rows=5, placeholder=t("Paste your notes or a chat, just as they are"))
        self.proposed = text_box(t("Proposed"), rows=4, placeholder=t("The facts appear here, for you to edit"))
        self.find = self.button(t("Find the facts"), self._find)
        self.approve = self.button(t("Use these facts"), self._approve)
        self.check = self.button(t("Check the meaning"), self._check)
        self.prompts = {
            role: text_box(retell(label), getattr(self.task, role), rows=6) for role, label in ROLES.items()
        }
        sources = [(t("from the checks"), "checks"), (t("from the model"), "model"), (t("from both"), "both")]
        self.source = widgets.Dropdown(options=sources, description=t("Feedback"), layout={"width": "250px"})
        self.cap = widgets.BoundedIntText(3, min=1, max=10, description=t("Round cap"), layout={"width": "160px"})
        self.step = self.button(t("Rewrite once"), self._step, primary=True)
        self.again = self.button(t("Start over"), self._start_over)
        self.file = self.upload(t("Upload facts"), self._load)
        self.on_change(self._score, self.facts, self.draft)
        prompts = drawer(t("The three prompts"), *self.prompts.values())
        buttons = row(self.step, self.check, self.stop, self.again, self.file)
        notes = drawer(t("Start from messy notes"), self.notes, row(self.find), self.proposed, row(self.approve))
        self.lay_out(notes, self.facts, self.draft, self.score, prompts, row(self.source, self.cap), buttons)
        self._score()

    def _facts(self) -> list[str]:
        return [line.strip() for line in self.facts.value.splitlines() if line.strip()]

    def _score(self) -> None:
        put(self.score)
        task = report_task(self._facts())
        for role, box in self.prompts.items():  # a prompt that was not edited follows the facts' language
            if box.value == getattr(self.task, role):
                box.value = getattr(task, role)
        self.task = task
        put(self.score, check_report(self.draft.value, self._facts()))

    def _load(self, file: Upload) -> None:
        facts = load_facts(file)
        self.facts.value = "\n".join(" ".join(fact.split()) for fact in facts)
        self.say(small(t("Facts read from {file}: {count}.", file=file.name, count=len(facts))))

    def _find(self) -> None:
        notes = self.notes.value
        self.show()
        self.start(lambda: facts_from_notes(self.model, notes), self._propose)

    def _propose(self, proposed: Proposed) -> None:
        self.proposed.value = str(proposed)
        self.show(proposed)

    def _approve(self) -> None:
        report_task(self.proposed.value.splitlines())  # an empty list is refused, and the facts stay
        if self.draft.value == self.given_draft:  # that one was about the example
            self.draft.value = ""
        self.facts.value = self.proposed.value
        self._start_over()

    def _check(self) -> None:
        draft, facts = self.draft.value, self._facts()
        self.show()
        self.start(lambda: check_report(draft, facts, self.model))

    def _start_over(self) -> None:
        self.rounds = ()
        self.show()

    def _step(self) -> None:
        task = replace(report_task(self._facts()), **{role: box.value for role, box in self.prompts.items()})
        draft, source, cap = self.draft.value, self.source.value, self.cap.value
        if self.began_with != (task, draft, source):  # anything edited begins a new run
            self.began_with, self.rounds = (task, draft, source), ()
            self.show()
        if self.rounds and (reason := stop_reason(self.rounds, cap)):
            self.say(small(t("The loop has stopped: {reason}. Edit something, or start over.", reason=retell(reason))))
            return
        self.start(lambda: one_more_round(self.model, task, self.rounds, draft, source, cap), self._finish)

    def _finish(self, result: Refinement) -> None:
        self.rounds = result.rounds
        self.show(result)
