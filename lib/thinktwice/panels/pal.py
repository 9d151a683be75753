"""Lesson 01's panels: two methods side by side, and a program that runs as you type."""

from functools import partial

from ipywidgets import FloatText

from .. import pal, sandbox, views
from ..bilingual import localised
from ..files import Problem, load_problems
from ..language import phrase, t
from ..models import Model, doing
from ..models.rehearsal import rehearse
from ..pal.scores import Scores
from ..views.parts import labelled, small
from .controls import dropdown, reveal, row, text_box
from .inputs import Held
from .panel import Panel


def compare(model: Model, problem: Problem) -> views.View:
    """Chain of thought beside PAL."""
    return _cards(_both_ways(model, problem))


def _both_ways(model: Model, problem: Problem) -> Scores:
    with doing(phrase("Chain of thought: the model is working it out in words")):
        in_words = pal.chain_of_thought(model, problem.question)
    with doing(phrase("PAL: the model is writing a program")):
        in_code = pal.solve(model, problem.question)
    return Scores((problem, problem), (in_words, in_code))


def _cards(both: Scores) -> views.View:
    answer = both.problems[0].answer
    solutions = (found for found in both.solutions if isinstance(found, pal.Solution))
    cards = views.side_by_side(*(views.solution(found, answer) for found in solutions))
    if answer is None:
        return views.view(cards, small(t("This question has no answer key, so neither answer is marked.")))
    return cards


def run_program(code: str) -> views.View:
    """A program's trace and value."""
    run = sandbox.run(code)
    if run.status != "ok":
        return views.view(run)
    return views.view(run, labelled(t("Value:"), repr(run.value)[:500]))


def _number(label: str, value: int) -> FloatText:
    """IntText would drop the point of 2.5 as it is typed."""
    return FloatText(value, description=label, continuous_update=True, layout={"width": "210px"})


class SolvePanel(Panel):
    def __init__(self, model: Model) -> None:
        super().__init__(t("Chain of thought against PAL"), t("Change the numbers, or write a whole new question."))
        self.model = model
        boxes = _number(t("Boxes"), 23)
        per_box = _number(t("Per box"), 37)
        given_away = _number(t("Given away"), 158)
        self.numbers = boxes, per_box, given_away
        self.posed = self._bottles()  # any other text in the box is the learner's own
        self.question = text_box(t("Question"), self.posed.question, rows=2)
        self.problems = Held(value={})  # each question of the list, with its answer if that is known
        self.uploaded = dropdown(t("Problems"))
        reveal(self.uploaded, False)
        self.solve = self.button(t("Solve both ways"), self._solve, primary=True)
        self.file = self.upload(t("Upload problems"), self._load, load_problems)
        self.on_change(self._renumber, *self.numbers)
        self.on_change(self._list, self.problems)
        self.on_change(self._pick, self.uploaded)
        self.on_change(self._match, self.question, self.problems)
        self.result_of(self.question, self.problems)
        self.keep_input(
            boxes=boxes, per_box=per_box, given_away=given_away, problems=self.problems, question=self.question
        )
        self.lay_out(row(*self.numbers), self.uploaded, self.question, row(self.solve, self.stop, self.file))

    def rehearse_first_steps(self) -> None:
        rehearse(self.model, lambda model: _both_ways(model, localised(pal.bottle_problem())))

    @property
    def known(self) -> Problem:
        """The question in the box. An answer belongs to the very words that it came with."""
        question = self.question.value.strip()
        if question == self.posed.question:
            return self.posed
        return Problem(question, self.problems.value.get(question))

    def _bottles(self) -> Problem:
        numbers = (int(box.value) if box.value.is_integer() else box.value for box in self.numbers)
        return localised(pal.bottle_problem(*numbers))

    def _typed(self) -> bool:
        return self.question.value.strip() not in ("", self.posed.question, *self.problems.value)

    def _renumber(self) -> None:
        if self.question.value.strip() == self.posed.question:
            self.question.value = ""  # and so it stays, if the new numbers are refused
        problem = self._bottles()
        self._pose(problem.question)
        self.posed = problem

    def _pose(self, question: str) -> None:
        if self._typed():
            self.warn(t("Your own question stays. Empty its box to use these numbers, or pick from the list."))
        else:
            self.question.value = question

    def _load(self, problems: list[Problem]) -> None:
        self.note(small(t("Problems: {count}.", count=len(problems))))
        self._pose(problems[0].question)
        answers = {problem.question: problem.answer for problem in problems}
        self.problems.value = answers | {old: key for old, key in self.problems.value.items() if old not in answers}

    def _list(self) -> None:
        self.uploaded.index = None
        self.uploaded.options = [(question[:120], question) for question in self.problems.value]
        reveal(self.uploaded, self.problems.value)

    def _match(self) -> None:
        self.uploaded.value = self.question.value if self.question.value in self.problems.value else None

    def _pick(self) -> None:
        if (question := self.uploaded.value) not in (None, self.question.value):
            if self._typed():
                self.problems.value = {self.question.value.strip(): None} | self.problems.value
                self.note(small(t("Your own question is now first in the list.")))
            self._pose(question)

    def _solve(self) -> None:
        if not self.question.value.strip():
            self._renumber()
        self.start(partial(_both_ways, self.model, self.known), lambda both: self.show(_cards(both)))


class ProgramPanel(Panel):
    def __init__(self, code: str) -> None:
        super().__init__(t("Edit the program"), t("Each line's value updates as you type. No model is asked."))
        self.code = text_box(t("Program"), code, rows=max(6, code.count("\n") + 2))
        self.show(run_program(code))
        self.on_change(self._run, self.code)
        self.keep_input(code=self.code)
        self.lay_out(self.code)

    def _run(self) -> None:
        """In the background, so that an endless loop does not hold up the next keystroke."""
        code = self.code.value

        def finish(result: views.View) -> None:
            if self.code.value == code:
                self.show(result)
            else:  # the learner typed on meanwhile
                self._run()

        self.start(partial(run_program, code), finish, quiet=True)
