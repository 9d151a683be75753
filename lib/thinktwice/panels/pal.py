"""Lesson 01's panels: two methods side by side, and a program that runs as you type."""

import ipywidgets as widgets

from .. import pal, sandbox, views
from ..bilingual import pick
from ..files import Problem, Upload, load_problems
from ..language import t
from ..models import Model
from ..views.parts import join, prose, small, title
from .panel import Panel, row, text_box


def compare(model: Model, problem: Problem) -> views.View:
    """Chain of thought beside PAL."""
    solutions = pal.chain_of_thought(model, problem.question), pal.solve(model, problem.question)
    return views.side_by_side(*(views.solution(solution, problem.answer) for solution in solutions))


def run_program(code: str) -> views.View:
    """A program's trace and value."""
    run = sandbox.run(code)
    return views.view(run, prose(title(t("Value:")), repr(run.value)[:500]) if run.status == "ok" else join())


class SolvePanel(Panel):
    def __init__(self, model: Model) -> None:
        super().__init__(t("Chain of thought against PAL"), t("Change the numbers, or write a whole new question."))
        self.known = pick(model, pal.bottle_problem())
        self.numbers = [
            widgets.IntText(value, description=label, continuous_update=True, layout={"width": "210px"})
            for label, value in ((t("Boxes"), 23), (t("Per box"), 37), (t("Given away"), 158))
        ]
        self.question = text_box(t("Question"), self.known.question, rows=2)
        self.uploaded = widgets.Dropdown(description=t("From file"), layout={"display": "none", "width": "99%"})
        self.on_change(
            lambda: self._pose(pick(model, pal.bottle_problem(*(box.value for box in self.numbers)))), *self.numbers
        )
        self.on_change(lambda: self._pose(self.uploaded.value or self.known), self.uploaded)
        self.solve = self.button(t("Solve both ways"), lambda: self._solve(model), primary=True)
        self.file = self.upload(t("Upload problems"), self._load)
        self.lay_out(row(*self.numbers), self.uploaded, self.question, row(self.solve, self.stop, self.file))

    def _pose(self, problem: Problem) -> None:
        self.known, self.question.value = problem, problem.question

    def _load(self, file: Upload) -> None:
        problems = load_problems(file)
        self.uploaded.options = [(problem.question[:120], problem) for problem in problems]
        self.uploaded.index, self.uploaded.layout.display = 0, None
        self.say(small(t("Problems read from {file}: {count}.", file=file.name, count=len(problems))))

    def _solve(self, model: Model) -> None:
        problem = self.known if self.question.value == self.known.question else Problem(self.question.value)
        self.start(lambda: compare(model, problem))


class ProgramPanel(Panel):
    def __init__(self, code: str) -> None:
        super().__init__(t("Edit the program"), t("Each line's value updates as you type. No model is asked."))
        self.code = text_box(t("Program"), code, rows=max(6, code.count("\n") + 2))
        self.on_change(self._run, self.code)
        self.lay_out(self.code)
        self.show(run_program(code))

    def _run(self) -> None:
        """In the background, so that an endless loop does not hold up the next keystroke."""
        code = self.code.value
        self.start(lambda: run_program(code), lambda result: self._finish(code, result), quiet=True)

    def _finish(self, code: str, result: views.View) -> None:
        self.show(result)
        if self.code.value != code:  # the learner typed on meanwhile
            self._run()
