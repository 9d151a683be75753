"""A panel's slow work: what it reports while it runs, and how its failure reads."""

import re
import time
from collections.abc import Callable

from ..errors import ThinkTwiceError
from ..language import retell, t
from ..models import Watcher
from ..views.charts import bar
from ..views.parts import badge, card, join, prose, small, title
from ..views.replies import ORIGINS


class PanelJob(Watcher):
    streams, patience = True, 2.0

    def __init__(self, report: Callable[["PanelJob", object], None]) -> None:
        super().__init__()
        self.report, self.last_drawn = report, 0.0
        self.notices: list[object] = []
        self.latest: object = join()

    def text(self, model: str, so_far: str) -> None:
        if so_far:
            self.latest = card(join(badge(model), badge(*ORIGINS["live"])), prose(so_far, " ▌"))
            self._now_and_then(self.latest)

    def notice(self, message: str) -> None:
        self.notices.append(card(retell(message), hue="info"))
        self.report(self, small(t("Working…")))

    def waiting(self, host: str) -> None:
        if time.monotonic() - self.last_drawn > self.patience:  # no text is arriving
            queue = t("Waiting for {host}. If others share it, you are in its queue.", host=host)
            self.report(self, small("⏳ ", queue))

    def queued(self, place: int) -> None:
        self.report(self, small(t("⏳ Your place in the queue: {place}", place=place) if place else t("Working…")))

    def progress(self, label: str, done: int, total: int, unit: str) -> None:
        size, unit = (1e6, "MB") if unit == "B" else (1, retell(unit.strip()))
        amounts = {"done": f"{done / size:,.0f}", "total": f"{total / size:,.0f}", "unit": unit}
        told = t("{label}: {done} of {total} {unit}", label=retell(label), **amounts)
        self._now_and_then(join(small(told), bar(done, total)))

    def _now_and_then(self, part: object) -> None:
        if time.monotonic() - self.last_drawn > 0.08:
            self.last_drawn = time.monotonic()
            self.report(self, part)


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
