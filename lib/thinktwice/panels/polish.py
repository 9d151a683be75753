"""Lesson 04's panel: from a log to a report whose numbers are traced."""

from collections.abc import Sequence

import ipywidgets as widgets

from ..files import Table, Upload, load_table
from ..language import t
from ..models import Model
from ..studies.combined import Polished, Question, compute, polish, suggest_questions
from ..views import combined as views
from ..views.parts import View, badge, folded, join, prose, small
from .panel import Panel, put, row, text_box


def report_from_log(
    model: Model, log: Table, questions: Sequence[Question], notes: Sequence[str] = ()
) -> Polished | View:
    """Compute, then polish. If no figure can be computed, the failed programs are shown instead."""
    figures = [compute(model, log, question) for question in questions]
    if figures and all(figure.failure for figure in figures):
        return View(
            join(
                prose(badge(t("⚠ No figure was computed"), "warn"), t("Reword the questions.")), views.figures(figures)
            )
        )
    return polish(model, figures, notes)


class PolishPanel(Panel):
    def __init__(self, model: Model, log: Table, questions: Sequence[Question] = (), notes: Sequence[str] = ()) -> None:
        super().__init__(
            t("From a log to a report"), t("On each line: a question, then |, then its sentence with {value}.")
        )
        self.model, self.preview = model, widgets.HTML()
        self.questions = text_box(t("Questions"), rows=5)
        self.notes = text_box(t("Notes"), "\n".join(notes), placeholder=t("Causes and actions, one on each line"))
        self.given_notes = self.notes.value
        self.write = self.button(t("Compute and write"), self._write, primary=True)
        self.file = self.upload(t("Upload a log"), self._load)
        self.lay_out(self.preview, self.questions, self.notes, row(self.write, self.stop, self.file))
        self._use(log, questions)

    def _use(self, log: Table, questions: Sequence[Question] = ()) -> None:
        self.log = log
        self.questions.value = "\n".join(f"{q.text} | {q.sentence}" for q in questions or suggest_questions(log))
        summary = t("The log: {count:,} rows of {columns}", count=len(log.rows), columns=", ".join(log.columns))
        put(self.preview, folded(summary, views.log(log)))

    def _load(self, file: Upload) -> None:
        self._use(load_table(file))
        if self.notes.value == self.given_notes:  # those were about the last log; the learner's own are kept
            self.notes.value = ""
        self.show()
        self.say(small(t("Read {file}. Edit the suggested questions, and add your notes.", file=file.name)))

    def _write(self) -> None:
        lines = [line.replace("｜", "|").partition("|") for line in self.questions.value.splitlines() if line.strip()]
        questions = [Question(text.strip(), sentence.strip()) for text, _, sentence in lines]
        log, notes = self.log, [line.strip() for line in self.notes.value.splitlines() if line.strip()]
        self.start(lambda: report_from_log(self.model, log, questions, notes))
