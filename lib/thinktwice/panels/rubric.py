"""Lesson 02's second panel: any request, refined against the learner's own rubric."""

from functools import partial

from .. import refine
from ..errors import ThinkTwiceError
from ..language import t
from ..models import Model
from .controls import Lines, row, text_box
from .panel import Panel

MOST_REWRITES = 3


class RubricPanel(Panel):
    def __init__(self, model: Model) -> None:
        super().__init__(
            t("Your own rubric"), t("Say what to write, and what a good answer does. The model is its own critic.")
        )
        self.model = model
        points = t("apologises"), t("blames nobody"), t("offers a next step"), t("is under 50 words")
        self.request = text_box(t("Request"), t("Write a short email to a customer whose order arrived a week late."))
        self.rubric = Lines(t("Rubric"), points, placeholder=t("One point on each line, such as: apologises"))
        self.draft = text_box(
            t("Draft"), t("Your order was late because you typed the wrong address. Be more careful.")
        )
        self.check = self.button(t("Check the draft"), self._check)
        self.refine = self.button(t("Refine it"), self._refine, primary=True)
        self.result_of(self.request, self.rubric, self.draft)
        self.keep_input(request=self.request, rubric=self.rubric, draft=self.draft)
        self.lay_out(self.request, self.rubric, self.draft, row(self.refine, self.check, self.stop))

    def _task(self) -> refine.Task:
        if not (self.request.value.strip() and self.rubric.lines):
            raise ThinkTwiceError(t("Give a request, and at least one point of the rubric."))
        return refine.rubric_task(self.request.value.strip(), self.rubric.lines)

    def _check(self) -> None:
        task = self._task()
        draft = self.draft.value.strip()
        if not draft:
            raise ThinkTwiceError(t("The draft is empty. Write one, or press Refine it to have the model write it."))
        self.start(lambda: refine.review(self.model, task, draft))

    def _refine(self) -> None:
        draft = self.draft.value.strip() or None
        self.start(partial(refine.self_refine, self.model, self._task(), draft, max_rounds=MOST_REWRITES))
