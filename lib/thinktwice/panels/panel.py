"""What all panels share: slow work on a background thread, streamed text, Stop, and errors shown in place."""

import threading
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import ipywidgets as widgets

from ..bilingual import retell
from ..errors import ThinkTwiceError
from ..files import Upload
from ..language import t
from ..models import Watcher, watching
from ..views import view
from ..views.charts import bar
from ..views.parts import badge, card, join, prose, small, title
from ..views.replies import ORIGINS

Result = TypeVar("Result")


class Panel:
    """Controls above a status line and a result. Workers only return data; `show` puts it on screen."""

    def __init__(self, name: str, about: str) -> None:
        self.name, self.about = name, about
        self.status, self.output = widgets.HTML(), widgets.HTML()
        self.stop = widgets.Button(description=t("Stop"), icon="stop", disabled=True, layout=_button_layout())
        self.stop.on_click(lambda _: self._stop())
        self.buttons: list[widgets.Button] = []
        self.box = widgets.VBox(
            layout={"border": "1px solid rgba(128,128,128,0.4)", "padding": "10px", "max_width": "990px"}
        )
        self.job: _Job | None = None
        self.lock = threading.RLock()

    def lay_out(self, *controls: widgets.Widget) -> None:
        heading = widgets.HTML(view(join(title(self.name), small(self.about)))._repr_html_())
        self.box.children = [heading, *controls, self.status, self.output]

    def button(self, label: str, action: Callable[[], object], primary: bool = False) -> widgets.Button:
        button = widgets.Button(description=label, button_style="primary" if primary else "", layout=_button_layout())
        button.on_click(lambda _: self.guard(action))
        self.buttons.append(button)
        return button

    def upload(self, label: str, use: Callable[[Upload], object]) -> widgets.FileUpload:
        control = widgets.FileUpload(description=label, layout=_button_layout())

        def received() -> None:
            if files := control.value:
                control.value = ()  # so that a corrected file of the same name is read again
                with warnings.catch_warnings(record=True) as skipped:  # such as a totals row that was left out
                    warnings.simplefilter("always", UserWarning)
                    use(Upload(files[0]["name"], bytes(files[0]["content"])))
                notes = (card(str(note.message), hue="warn") for note in skipped if note.category is UserWarning)
                self.status.value += str(join(*notes))

        self.on_change(received, control)
        return control

    def on_change(self, action: Callable[[], object], *controls: widgets.Widget) -> None:
        for control in controls:
            control.observe(lambda _: self.guard(action), "value")

    def guard(self, action: Callable[[], object], *notices: object) -> None:
        """Jupyter only logs an error in a callback. The learner has to see it."""
        try:
            if not self.job:
                self.say(*notices)
            action()
        except Exception as error:
            self.say(_problem(error))

    def show(self, *results: object) -> None:
        put(self.output, *results)

    def say(self, *parts: object) -> None:
        put(self.status, *parts)

    def start(
        self, work: Callable[[], Result], done: Callable[[Result], object] | None = None, quiet: bool = False
    ) -> None:
        """Do `work` in the background, then pass its result to `done` (or show it), unless it was stopped."""

        def run(job: _Job) -> None:
            try:
                with watching(job):
                    result = work()
                job.finish(lambda: (done or self.show)(result))
            except Exception as error:
                job.finish(partial(self.say, *job.notices, _problem(error)))

        with self.lock:
            if not self.job:
                self.set_job(job := _Job(self))
                if not quiet:
                    self.say(small(t("Working…")))
                threading.Thread(target=run, args=(job,), daemon=True).start()

    def _stop(self) -> None:
        """Free the panel at once. The worker may be stuck on a silent server; whatever it sends later is dropped."""
        with self.lock:
            if job := self.job:
                job.stop.set()
                self.set_job(None)
                self.say(prose(badge(t("■ Stopped"), "warn")), job.latest)

    def set_job(self, job: "_Job | None") -> None:
        self.stop.disabled = job is None
        for button in self.buttons:
            button.disabled = job is not None
        self.job = job

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and a note for wherever there is no kernel."""
        heading = join(title(self.name), badge(t("interactive")))
        note = card(heading, prose(self.about), small(t("Run this cell to use it.")))
        return {
            **self.box._repr_mimebundle_(),
            "text/plain": repr(self),
            "text/html": view(note)._repr_html_(),
        }

    def __repr__(self) -> str:
        return f"<panel: {self.name}>"


class _Job(Watcher):
    streams, patience = True, 2.0

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel, self.last_drawn = panel, 0.0
        self.notices: list[object] = []
        self.latest: object = join()

    def report(self, part: object) -> None:
        with self.panel.lock:
            if self.panel.job is self:
                self.panel.say(*self.notices, part)

    def finish(self, last_step: Callable[[], object]) -> None:
        with self.panel.lock:
            if self.panel.job is self:
                self.panel.set_job(None)
                self.panel.guard(last_step, *self.notices)

    def text(self, model: str, so_far: str) -> None:
        if so_far:
            self.latest = card(join(badge(model), badge(*ORIGINS["live"])), prose(so_far, " ▌"))
            self._now_and_then(self.latest)

    def notice(self, message: str) -> None:
        self.notices.append(card(retell(message), hue="info"))
        self.report(small(t("Working…")))

    def waiting(self, host: str) -> None:
        if time.monotonic() - self.last_drawn > self.patience:  # no text is arriving
            self.report(small("⏳ ", t("Waiting for {host}. If others share it, you are in its queue.", host=host)))

    def progress(self, label: str, done: int, total: int, unit: str) -> None:
        amount = f"{done / 1e6:,.0f} of {total / 1e6:,.0f} MB" if unit == "B" else f"{done} of {total}{unit}"
        self._now_and_then(join(small(retell(f"{label}: {amount}")), bar(done, total)))

    def _now_and_then(self, part: object) -> None:
        if time.monotonic() - self.last_drawn > 0.08:
            self.last_drawn = time.monotonic()
            self.report(part)


def put(target: widgets.HTML, *results: object) -> None:
    target.value = view(*results)._repr_html_() if results else ""


def text_box(label: str, value: str = "", rows: int = 3, placeholder: str = "") -> widgets.Textarea:
    return widgets.Textarea(value, description=label, rows=rows, placeholder=placeholder, layout={"width": "99%"})


def row(*controls: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(controls, layout={"flex_flow": "row wrap", "margin": "4px 0"})


def drawer(label: str, *controls: widgets.Widget) -> widgets.VBox:
    """Controls that are hidden until asked for. An Accordion would not open by keyboard."""
    handle = widgets.ToggleButton(description=label, icon="caret-right", layout={"width": "max-content"})
    inside = widgets.VBox(controls, layout={"display": "none"})

    def toggle(_: object) -> None:
        handle.icon, inside.layout.display = ("caret-down", "flex") if handle.value else ("caret-right", "none")

    handle.observe(toggle, "value")
    return widgets.VBox([handle, inside])


def _button_layout() -> dict[str, str]:
    return {"width": "auto", "flex": "0 0 auto"}


def _problem(error: Exception) -> object:
    expected = isinstance(error, ThinkTwiceError)
    advice = "" if expected else f" ({type(error).__name__}). Run `thinktwice doctor` if it happens again."
    return card(title(t("⚠ That did not work")), prose(f"{error}{advice}"), hue="bad")
