"""Lesson 02's panel: a report scored as you type, and refined a round at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ipywidgets import HTML, Dropdown

from .. import refine
from ..bilingual import localised
from ..errors import ThinkTwiceError
from ..files import load_facts
from ..language import phrase, t, translated
from ..models import Model, doing
from ..models.rehearsal import rehearse
from ..refine import GATEWAY, Proposed, Refinement, Round, Task
from ..refine.scores import marked
from ..views.parts import card, small
from .controls import Lines, drawer, row, set_html, text_box
from .panel import Panel

ROLES = {"generate": "Generator", "refine": "Rewriter"}
FIELDS = {"generate": "{facts}", "refine": "{facts} {draft} {feedback} {history}"}


def one_more_round(
    model: Model, task: Task, rounds: Sequence[Round], draft: str, feedback: str, max_rounds: int, insist: bool = False
) -> Refinement:
    """Review the first draft if that is not done yet, then rewrite once unless there is a reason to stop.

    With `insist`, a loop that was stuck goes on. That is worth a try when the rewriter has a new prompt.
    """
    rounds = list(rounds) or [refine.review(model, task, draft.strip() or refine.generate(model, task), feedback)]
    if insist or not refine.stop_reason(rounds, max_rounds):
        rounds.append(refine.next_round(model, task, rounds, feedback))
    return marked(model, Refinement(task, tuple(rounds), refine.stop_reason(rounds, max_rounds)))


def _unknown_fields(task: Task) -> Iterator[str]:
    """A misspelt field, such as {Draft}, would be sent to the model as it stands."""
    for role, known in FIELDS.items():
        for field in re.findall(r"[{｛] *\w+ *[}｝]", getattr(task, role)):
            if field not in known:
                yield t(
                    "{role}: the prompt has the unknown field {field}. It can use {known}.",
                    role=translated(ROLES[role]),
                    field=field,
                    known=known,
                )


class ReportPanel(Panel):
    lasting = ("so_far", "score", "found")

    def __init__(self, model: Model, facts: Sequence[str] = GATEWAY.facts, draft: str = GATEWAY.draft) -> None:
        super().__init__(
            t("Refine a report"), t("Numbers, dates and names are checked as you type. Meaning needs a click.")
        )
        facts, draft = localised((facts, draft))
        self.model = model
        self.task = refine.report_task(facts)
        self.given_draft = draft
        self.so_far: Refinement | None = None
        self.facts = Lines(t("Facts"), facts, placeholder=t("One fact on each line, with the main point first"))
        self.draft = text_box(t("Draft"), draft, 3, t("Leave this empty to have the model write the first draft"))
        self.score = HTML()
        self.found = HTML()
        self.hints = HTML()
        self.notes = text_box(t("Notes"), rows=5, placeholder=t("Paste your notes or a chat, just as they are"))
        self.proposed = Lines(t("Proposed"), placeholder=t("The facts appear here, for you to edit"))
        self.find = self.button(t("Find the facts"), self._find)
        self.approve = self.button(t("Use these facts"), lambda: self._load(self.proposed.lines))
        self.check = self.button(t("Check the meaning"), self._check)
        self.prompts = {role: text_box(translated(name), getattr(self.task, role), 6) for role, name in ROLES.items()}
        sources = [(t("from the critic"), "checks"), (t("the rubric only"), "rubric"), (t("none"), "none")]
        self.source = Dropdown(options=sources, description=t("Feedback"), layout={"width": "250px"})
        self.cap = Dropdown(options=range(1, 11), value=3, description=t("Round cap"))
        self.step = self.button(t("Rewrite once"), self._step, primary=True)
        self.again = self.button(t("Start over"), self._start_over)
        self.file = self.upload(t("Upload facts"), self._load, load_facts)
        self.result_of(self.facts, self.draft, self.source)
        self.on_change(self._new_run, self.facts, self.draft, self.source)
        self.on_change(self._score, self.facts, self.draft)
        self.on_change(self._hint, *self.prompts.values())
        self.on_change(lambda: set_html(self.found), self.notes)
        self._score()
        self.keep_input(
            facts=self.facts,
            draft=self.draft,
            notes=self.notes,
            proposed=self.proposed,
            source=self.source,
            cap=self.cap,
            **self.prompts,
            given=self.facts.offered,
            found=self.proposed.offered,
        )
        self.lay_out(
            drawer(
                t("Start from messy notes"), self.notes, row(self.find), self.found, self.proposed, row(self.approve)
            ),
            self.facts,
            self.draft,
            self.score,
            drawer(t("The prompts"), *self.prompts.values()),
            self.hints,
            row(self.source, self.cap),
            row(self.step, self.check, self.stop, self.again, self.file),
        )

    def rehearse_first_steps(self) -> None:
        rehearse(self.model, partial(refine.check_report, self.draft.value, self.facts.lines))
        rehearse(self.model, lambda model: refine.rewrite(model, self.task, [Round("")]))

    def _edited(self) -> Task:
        return replace(self.task, **{role: box.value for role, box in self.prompts.items()})

    def _score(self) -> None:
        set_html(self.score)
        old = self.task
        self.task = refine.report_task(self.facts.lines)
        for role, box in self.prompts.items():  # a prompt that was not edited follows the facts' language
            if box.value == getattr(old, role):
                box.value = getattr(self.task, role)
        self._hint()
        set_html(self.score, refine.check_report(self.draft.value, self.facts.lines))

    def _hint(self) -> None:
        task = self._edited()
        hints = list(_unknown_fields(task))
        if task.generate != self.task.generate and (self.draft.value.strip() or self.so_far):
            hints.append(t("The Generator writes only a first draft. To use it, empty the draft and start over."))
        set_html(self.hints, *(card(hint, hue="warn") for hint in hints))

    def _load(self, facts: list[str]) -> None:
        refine.report_task(facts)  # an empty list is refused, and the facts stay
        typed = self.facts.offer(facts)
        if self.draft.value == self.given_draft:  # that one was about the example
            self.draft.value = ""
        self.note(small(t("New facts: {count}. Your own, kept below them: {typed}.", count=len(facts), typed=typed)))

    def _find(self) -> None:
        notes = self.notes.value

        @doing(phrase("The model is reading the notes"))
        def find() -> Proposed:
            return refine.facts_from_notes(self.model, notes)

        def propose(found: Proposed) -> None:
            if notes != self.notes.value:
                return self.warn(t("■ Stopped, as the input changed"))
            self.proposed.offer(found.facts)
            set_html(self.found, found)

        self.start(find, propose)

    def _check(self) -> None:
        draft = self.draft.value
        facts = self.facts.lines
        self.model.require_reading(draft, " ".join(facts))
        self.start(partial(refine.check_report, draft, facts, self.model), partial(set_html, self.score))

    def _new_run(self) -> None:
        self.so_far = None
        self._hint()

    def _start_over(self) -> None:
        self._new_run()
        self.show()
        self.note(small(t("The next rewrite starts from the draft above.")))

    def _step(self) -> None:
        refine.report_task(self.facts.lines)  # with no facts, the task is still that of the last ones
        self.model.require_reading(self.draft.value, " ".join(self.facts.lines))
        task = self._edited()
        if fault := next(_unknown_fields(task), None):
            raise ThinkTwiceError(fault)
        rounds = self.so_far.rounds if self.so_far else ()
        cap = self.cap.value
        if self.so_far and (reason := refine.stop_reason(rounds, cap)):
            if rounds[-1].satisfied:
                return self.warn(t("There is nothing left to fix. To go on, change the facts or the draft."))
            if len(rounds) > cap:
                return self.warn(t("The loop has had all of its rounds. Raise the round cap, or start over."))
            if task.refine == self.so_far.task.refine:
                advice = t(
                    "The loop has stopped: {reason}. Change the Rewriter's prompt, or the draft.",
                    reason=translated(reason),
                )
                return self.warn(advice)
        work = partial(
            one_more_round, self.model, task, rounds, self.draft.value, self.source.value, cap, insist=bool(rounds)
        )
        self.start(work, self._finish)

    def _finish(self, result: Refinement) -> None:
        self.so_far = result
        self.show(result)
