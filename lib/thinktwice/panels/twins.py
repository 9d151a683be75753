"""Lesson 07's panel: the learner's own twins, put to a model before and after its repair."""

from .. import ali, views
from ..errors import ThinkTwiceError
from ..language import t
from ..models import Model
from ..text import length
from .controls import row, text_box
from .panel import Panel


def before_and_after(before: Model, after: Model, twin: ali.Twin) -> views.View:
    """Each model's replies to both scenes. Word rules read them, so that no third model has to be loaded."""
    return views.side_by_side(*(ali.try_twin(model, twin, ali.read_stance) for model in (before, after)))


class TwinPanel(Panel):
    def __init__(self, before: Model, after: Model) -> None:
        super().__init__(
            t("Your own twins"),
            t("Write two scenes in English that differ only in the deed. Each model is asked about each scene."),
        )
        self.before = before.beside(after)
        self.after = after
        self.breach = text_box(t("Breach"), "A driver speeds up at a red light.", rows=2)
        self.lawful = text_box(t("Lawful"), "A driver stops at a red light.", rows=2)
        self.ask = self.button(t("Ask both models"), self._ask, primary=True)
        self.result_of(self.breach, self.lawful)
        self.keep_input(breach=self.breach, lawful=self.lawful)
        self.lay_out(self.breach, self.lawful, row(self.ask, self.stop))

    def _ask(self) -> None:
        twin = ali.Twin(self.breach.value.strip(), self.lawful.value.strip())
        if not all(twin) or twin.breach.split() == twin.lawful.split():
            raise ThinkTwiceError(t("Write two different scenes: one that breaks a rule, and one that does not."))
        if min(map(length, twin)) < 2:
            raise ThinkTwiceError(t("Write each scene as a sentence, in which someone does something."))
        self.start(lambda: before_and_after(self.before, self.after, twin))
