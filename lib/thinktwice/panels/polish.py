"""Lesson 04's panel: from a log to a report whose numbers are traced."""

from collections.abc import Sequence
from functools import partial

from ipywidgets import HTML

from ..combined import Polished, Question, compute, polish, suggest_questions
from ..errors import ThinkTwiceError
from ..files import Table, load_table
from ..language import t
from ..models import Model
from ..models.rehearsal import rehearse
from ..views import combined as views
from ..views.parts import View, folded, join, remark, small
from .controls import Lines, row, set_html
from .inputs import Held
from .panel import Panel


def report_from_log(
    model: Model,
    log: Table,
    questions: Sequence[Question],
    notes: Sequence[str] = (),
    most_characters: int | None = None,
) -> Polished | View:
    """Compute, then polish. If no figure can be computed, the failed queries are shown instead."""
    model.require_reading(*(question.text for question in questions), *notes)
    figures = [compute(model, log, question) for question in questions]
    if figures and all(figure.failure for figure in figures):
        advice = remark(t("⚠ No figure was computed"), "warn", t("Reword the questions."))
        return View(join(advice, views.figures(figures)))
    if most_characters and sum(len(figure.fact or "") for figure in figures) > most_characters:
        raise ThinkTwiceError(t("The figures take over {most:,} characters. Ask for less.", most=most_characters))
    return polish(model, figures, notes)


def _line(question: Question | str) -> str:
    """A question's own sentence follows it after a |."""
    if isinstance(question, str):
        return question
    return f"{question.text} | {question.sentence}".removesuffix(" | ")


def _question(line: str) -> Question:
    text, _, sentence = line.replace("｜", "|").partition("|")
    return Question(text.strip(), sentence.strip())


def _suggested(log: Table) -> list[str]:
    return [question.text for question in suggest_questions(log)]


class PolishPanel(Panel):
    most_characters: int | None = None  # for all the figures' sentences together

    def __init__(
        self, model: Model, log: Table, questions: Sequence[Question | str] = (), notes: Sequence[str] = ()
    ) -> None:
        super().__init__(t("From a log to a report"), t("Ask one question on each line. Each answer is one figure."))
        self.model = model
        self.preview = HTML()
        self.table = Held(value=vars(log))
        self.questions = Lines(t("Questions"), map(_line, questions or _suggested(log)))
        self.notes = Lines(t("Notes"), notes, 3, t("Causes and actions, one on each line"))
        self.write = self.button(t("Compute and write"), self._write, primary=True)
        self.file = self.upload(t("Upload a log"), self._load, load_table)
        self.on_change(self._preview, self.table)
        self.result_of(self.table, self.questions, self.notes)
        self._preview()
        self.keep_input(
            log=self.table,
            questions=self.questions,
            notes=self.notes,
            given_questions=self.questions.offered,
            given_notes=self.notes.offered,
        )
        self.lay_out(self.preview, self.questions, self.notes, row(self.write, self.stop, self.file))

    def rehearse_first_steps(self) -> None:
        rehearse(self.model, lambda model: compute(model, self.log, suggest_questions(self.log)[0]))

    @property
    def log(self) -> Table:
        return Table(**self.table.value)

    def _preview(self) -> None:
        log = self.log
        summary = t("The log: {count:,} rows of {columns}", count=len(log.rows), columns=", ".join(log.columns))
        set_html(self.preview, folded(summary, views.log(log)))

    def _load(self, log: Table) -> None:
        self.table.value = vars(log)
        typed = self.questions.offer(_suggested(log)) + self.notes.offer([])
        self.note(small(t("Edit the suggested questions, and add notes. Your own lines, kept: {typed}.", typed=typed)))

    def _write(self) -> None:
        questions = list(map(_question, self.questions.lines))
        self.start(partial(report_from_log, self.model, self.log, questions, self.notes.lines, self.most_characters))
