"""A panel's slow work: what it reports while it runs, and how its failure reads."""

import re
import time
from collections.abc import Callable, Sequence

from markupsafe import Markup

from ..errors import ThinkTwiceError
from ..language import t, translated
from ..models import Watcher
from ..models.watch import current_step
from ..refine.report import Asked
from ..views.charts import bar
from ..views.judge import answer
from ..views.parts import badge, card, join, prose, small, title
from ..views.refine import QUESTIONS
from ..views.replies import ORIGINS


class PanelJob(Watcher):
    """From the top, it shows any notices and bars, the step under way, the verdicts so far and the latest reply."""

    streams, patience = True, 2.0

    def __init__(self, report: Callable[..., None]) -> None:
        super().__init__()
        self.report = report
        self.last_drawn = 0.0
        self.notices: list[object] = []
        self.bars: dict[str, Markup] = {}
        self.step = self.wait = ""
        self.verdicts = Markup()
        self.writer = self.reply = self.cursor = ""

    def asking(self) -> None:
        self.step = translated(current_step.get())
        self.wait = self.cursor = ""
        self._draw()

    def judged(self, lines: Sequence[Asked]) -> None:
        """The next live call draws them. With none to wait for, the result itself comes at once."""
        self.verdicts = Markup()
        if lines:
            self.verdicts = card(title(t("Verdicts so far")), *map(_verdict_line, lines))

    def text(self, model: str, so_far: str) -> None:
        if so_far:
            begins = not self.cursor
            self.writer = model
            self.reply = so_far
            self.wait = ""
            self.cursor = " ▌"
            self._draw(at_once=begins)

    def notice(self, message: str) -> None:
        self.notices.append(card(translated(message), hue="info"))
        self._draw()

    def waiting(self, host: str) -> None:
        if not self.cursor:
            self.wait = t("Waiting for {host}. If others share it, you are in its queue.", host=host)
            self._draw()

    def queued(self, place: int) -> None:
        self.wait = ""
        if place:
            self.wait = t("Your place in the queue: {place}", place=place)
        self._draw()

    def progress(self, label: str, done: int, total: int, unit: str) -> None:
        size, unit = (1e6, "MB") if unit == "B" else (1, translated(unit.strip()))
        amounts = {"done": f"{done / size:,.0f}", "total": f"{total / size:,.0f}", "unit": unit}
        wording = t("{label}: {done} of {total} {unit}", label=translated(label), **amounts)
        self.bars[label] = join(small(wording), bar(done, total))
        if done >= total:
            self.bars.pop(label, None)
        self._draw(at_once=done >= total)

    def latest(self, cursor: str = "") -> Markup:
        if not self.reply:
            return Markup()
        return card(join(badge(self.writer), badge(*ORIGINS["live"])), prose(self.reply, cursor))

    def _draw(self, at_once: bool = True) -> None:
        if at_once or time.monotonic() - self.last_drawn > 0.08:
            self.last_drawn = time.monotonic()
            step = prose("⏳ ", title(self.step or t("Working…"), self.wait))
            self.report(*self.notices, join(*self.bars.values(), step, self.verdicts, self.latest(self.cursor)))


def _verdict_line(line: Asked) -> Markup:
    question, _ = QUESTIONS[line.question]
    return join(prose(line.claim), small(translated(question), " ", answer(line.verdict)))


def problem(error: Exception) -> object:
    """The library's advice is for code or a shell. Here it has to be something that a learner can click."""
    sheets = re.escape(t("Choose one with {names}.").partition("{")[0]) + "sheet=.*"
    message = re.sub(sheets, t("Pick one under Sheet."), str(error))
    if isinstance(error, OSError) and error.filename:
        message = t("Cannot use {path} ({cause}). Check its folder.", path=error.filename, cause=error.strerror)
    elif not isinstance(error, ThinkTwiceError):
        message += t(" ({kind}). Run `thinktwice doctor` if it happens again.", kind=type(error).__name__)
    terminal = small(t("For a command, open File ▸ New ▸ Terminal.")) if "`thinktwice " in message else None
    return card(title(t("⚠ That did not work")), prose(message), terminal, hue="bad")
