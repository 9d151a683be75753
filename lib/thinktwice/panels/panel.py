"""What all panels share. Input lasts, a result belongs to its input, and slow work can be stopped."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ipywidgets import HTML, Button, Dropdown, FileUpload, HBox, Output, VBox, Widget
from markupsafe import Markup
from traitlets import TraitError

from ..files import Upload
from ..language import reader_language, t
from ..models import watching
from ..models.rehearsal import Backstage
from ..settings import write_whole
from ..views.files import as_page, unused_in_my_work
from ..views.parts import badge, card, folded, join, prose, remark, small, title
from .controls import BUTTON, STYLE, as_html, reveal, set_html
from .inputs import Inputs
from .job import PanelJob, problem
from .uploads import Reader, read_upload, what_was_read

Result = TypeVar("Result")
Action = Callable[[], object]
WARM_AFTER = 3.0  # seconds, so that Run All ends first


class Panel:
    """Controls above a status line and a result. Workers only return data; `show` puts it on screen."""

    lasting: tuple[str, ...] = ()  # the attributes that `keep_results` keeps, besides what is shown

    def __init__(self, name: str, about: str) -> None:
        self.name = name
        self.about = about
        self.box = VBox().add_class("tt-panel")
        self.sheet = Dropdown(options=[""], description=t("Sheet"), layout={"display": "none"})
        self.keeping = HBox()
        self.status = HTML()
        self.link = Output()  # unlike HTML, it resolves a link from the notebook's folder
        self.output = HTML().add_class("tt-result")
        self.earlier = HTML()
        self.stop = Button(description=t("Stop"), icon="stop", disabled=True, layout=BUTTON)
        self.stop.on_click(lambda _: self._stop())
        self.buttons: list[Widget] = []
        self.job: PanelJob | None = None
        self.lock = threading.RLock()
        self.listeners: list[Callable[[list[object]], object]] = []  # told of each action, with the results it made
        self._actions: dict[object, list[Action]] = {}
        self._acting = False
        self._made: list[object] = []

    # Controls, and what they do

    def lay_out(self, *controls: Widget) -> None:
        restarted = card(t("The kernel was restarted. Run the cells again: your input is kept."), hue="warn")
        self.box.children = [
            HTML(STYLE + as_html(title(self.name, small(self.about)))),
            HTML(as_html(restarted)).add_class("tt-restarted"),
            *controls,
            self.sheet,
            self.keeping,
            self.status,
            self.link,
            self.output,
            self.earlier,
        ]

    def button(self, label: str, action: Action, primary: bool = False) -> Button:
        button = Button(description=label, button_style="primary" if primary else "", layout=BUTTON)
        button.on_click(lambda _: self.guard(action))
        self.buttons.append(button)
        return button

    def upload(self, label: str, use: Callable[[Any], object], read: Reader) -> FileUpload:
        """A button whose file is read in the background, and read again when a `sheet` is picked."""
        control = FileUpload(description=label, tooltip=label, icon="", layout=BUTTON)

        def received() -> None:
            if control.value:
                [file] = control.value
                control.value = ()  # so that a corrected file of the same name is read again
                self._file = Upload(file["name"], bytes(file["content"]))
                reveal(self.sheet, False)
                self.sheet.index = 0
                load()

        def load() -> None:
            self.start(partial(read_upload, self._file, read, self.sheet), loaded)

        def loaded(found: Any) -> None:
            self.note(what_was_read(self._file.name, found))
            use(found)

        self.on_change(received, control)
        self.on_change(load, self.sheet)
        self.buttons.append(control)
        return control

    def on_change(self, action: Action, *controls: Any) -> None:
        for control in controls:
            if control not in self._actions:
                control.observe(lambda change: self.guard(partial(self._changed, change.owner)), "value")
            self._actions.setdefault(control, []).append(action)

    def _changed(self, control: object) -> None:
        for action in self._actions[control]:
            self.guard(action)

    def guard(self, action: Action, *notices: object) -> None:
        """Jupyter only logs an error in a callback. The learner has to see it, and all else that one click says."""
        with self.lock:
            nested = self._acting  # one action can change a control, and so set off another
            self._acting = True
            try:
                if nested:
                    action()
                    return
                if not self.job:
                    self.say(*notices)
                self._made = []
                action()
                for listener in self.listeners:
                    listener(self._made)
            except Exception as error:
                self.fail(error)
            finally:
                self._acting = nested

    # What the learner sees

    def show(self, *results: object) -> None:
        self._made += results
        set_html(self.output, *results)
        set_html(self.earlier)
        self.link.outputs = ()

    def resume(self) -> None:
        """The `lasting` attributes are back from an earlier kernel. Draw whatever depends on them."""

    def say(self, *parts: object) -> None:
        set_html(self.status, *parts)

    def note(self, *parts: object) -> None:
        self.status.value += as_html(*parts)

    def warn(self, message: str) -> None:
        self.note(card(message, hue="warn"))

    def fail(self, error: Exception) -> None:
        self.note(problem(error))

    def link_to(self, path: Path) -> None:
        link = Markup('<a href="{0}">{0}</a>').format(path.as_posix())
        html = as_html(prose(t("✓ Saved beside this lesson:"), " ", link))
        self.link.outputs = ({"output_type": "display_data", "data": {"text/html": html}, "metadata": {}},)

    def result_of(self, *controls: Any) -> None:
        """When one of these changes, work on the old value stops, and its result is folded away."""
        self.on_change(self._outdate, *controls)

    def _outdate(self) -> None:
        if self.job:
            self._stop()
            self.say(remark(t("■ Stopped, as the input changed"), "warn"))
        if result := self.output.value:
            self.show()
            set_html(self.earlier, folded(t("The last result, which was for other input"), Markup(result)))

    # Input that lasts

    def keep_input(self, **controls: Any) -> None:
        """Keep these controls' values, and bring back any that were kept. List what fills a control before it."""
        self.inputs = Inputs(type(self).__name__, controls)
        self._before_restore: dict[str, Any] = {}
        self.save = self.button(t("Save the result"), self._save)
        self.restore = self.button(t("Restore the example"), self._restore)
        self.other = self.button(t("Show another copy's input"), self._swap)
        self.keeping.children = self.save, self.restore, self.other
        self.guard(self._bring_back)
        for name, control in controls.items():
            self.on_change(partial(self._write_input, name), control)

    def assign(self, values: dict[str, Any]) -> None:
        """These values, and the example's for the rest. In order, so that a list is filled before it is chosen from."""
        for name, value in (self.inputs.example | values).items():
            with suppress(TraitError):  # a choice that is no longer on offer
                self.inputs.controls[name].value = value

    def _bring_back(self) -> None:
        if kept := self.inputs.read():
            self.assign(kept)
            set_html(self.earlier)
            self.say(small(t("This is your own input, kept from last time.")))
        self._tell_of_files()

    def _swap(self) -> None:
        self.inputs.swap()
        self.assign(self.inputs.read())
        self.say()
        self._tell_of_files()

    def _tell_of_files(self) -> None:
        for path in self.inputs.damaged:
            self.warn(t("{path} is damaged, or from a newer course. That field shows the example.", path=path))
        others = self.inputs.others()
        reveal(self.other, others)
        if others:
            self.note(small(t("Another copy of this panel had other input. That is kept too.")))

    def _write_input(self, name: str) -> None:
        self._before_restore = {}
        self.restore.description = t("Restore the example")
        self.inputs.write(name)
        reveal(self.other, self.inputs.others())

    def _restore(self) -> None:
        """The same button undoes this, until something else is changed."""
        now = self.inputs.values()
        before = self._before_restore
        self.assign(before)
        if before:
            return self.say(small(t("Your input is back.")))
        self.say(small(t("This is the example.")))
        if now != self.inputs.example:
            self._before_restore = now
            self.restore.description = t("Bring back my input")

    def _save(self) -> None:
        given = (
            card(title(control.description), prose(control.value))
            for control in self.inputs.controls.values()
            if isinstance(control, Widget) and control.value and isinstance(control.value, str)
        )
        body = join(title(self.name), *given, Markup(self.output.value) or t("There is no result for this input yet."))
        path = unused_in_my_work(type(self).__name__.removesuffix("Panel").lower(), ".html")
        write_whole(path, as_page(self.name, body, reader_language()))
        self.link_to(path)

    # Slow work

    def start(
        self, work: Callable[[], Result], done: Callable[[Result], object] | None = None, quiet: bool = False
    ) -> None:
        """Do `work` in the background, then pass its result to `done` (or show it), unless it was stopped."""

        def run() -> None:
            try:
                with watching(job):
                    last_step = partial(finish, work())
            except Exception as error:
                last_step = partial(self.fail, error)
            with self.lock:
                if self.job is job:
                    self.set_job(None)
                    self.guard(last_step, *job.notices)

        def report(*parts: object) -> None:
            with self.lock:
                if self.job is job:
                    self.say(*parts)

        def finish(result: Result) -> None:
            if not done:
                return self.show(result)
            self._made.append(result)
            done(result)

        job = PanelJob(report)
        with self.lock:
            if not self.job:
                self.set_job(job)
                if not quiet:
                    self.say(small(t("Working…")))
                threading.Thread(target=run, daemon=True).start()

    def _stop(self) -> None:
        """Free the panel at once. The worker may be stuck on a silent server; whatever it sends later is dropped."""
        with self.lock:
            if job := self.job:
                job.stop.set()
                self.set_job(None)
                self.say(remark(t("■ Stopped"), "warn"), job.latest())

    def set_job(self, job: PanelJob | None) -> None:
        self.stop.disabled = not job
        for control in (*self.buttons, self.sheet):
            control.disabled = bool(job)
        if job:
            self.box.add_class("tt-busy")
        else:
            self.box.remove_class("tt-busy")
        self.job = job

    def warm_up(self) -> None:
        """Rehearse while the learner reads, until they press something."""
        with watching(Backstage(lambda: self.job)):
            self.rehearse_first_steps()

    def rehearse_first_steps(self) -> None:
        """Go through what the main button will ask, so that the embedded model has read its prompts."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and a note for wherever there is no kernel."""
        later = threading.Timer(WARM_AFTER, self.warm_up)
        later.daemon = True
        later.start()
        note = card(title(self.name, badge(t("interactive"))), prose(self.about), small(t("Run this cell to use it.")))
        return {**self.box._repr_mimebundle_(), "text/plain": repr(self), "text/html": as_html(note)}

    def __repr__(self) -> str:
        return f"<panel: {self.name}>"
