"""The controls that panels are made of, and their style sheet."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from ipywidgets import HTML, DOMWidget, Dropdown, HBox, Textarea, ToggleButton, VBox, Widget

from ..views import view
from .inputs import Held

Value = TypeVar("Value")
BUTTON = {"width": "auto", "flex": "0 0 auto"}
WIDE = {"width": "99%"}
# The browser marks a widget as disconnected when its kernel restarts, so only a style can tell the learner.
# An upload button always counts its files, as in "Upload (0)", so its tooltip is shown in place of its text.
STYLE = """<style>
.tt-panel { border: 1px solid #8886; padding: 10px; max-width: 990px }
.tt-panel.tt-busy > .tt-result { opacity: 0.35; transition: opacity 0s 0.3s }
.tt-panel:not(.jupyter-widgets-disconnected) > .tt-restarted { display: none }
.tt-panel.jupyter-widgets-disconnected > :not(:first-child, .tt-restarted, .tt-result) { display: none }
.tt-panel .widget-upload { font-size: 0; display: flex }
.tt-panel .widget-upload::after { content: attr(title); font-size: var(--jp-widgets-font-size) }
.tt-panel .jp-OutputArea-prompt, .tt-panel .jupyter-widgets-disconnected::before { display: none }
</style>"""


class Lines(Textarea):
    """A list with an item on each line. It knows which lines the learner typed, and never overwrites those."""

    def __init__(self, label: str, lines: Iterable[str] = (), rows: int = 5, placeholder: str = "") -> None:
        super().__init__(description=label, rows=rows, placeholder=placeholder, layout=WIDE)
        self.offered = Held(value=[])
        self.reworded: dict[str, str] = {}  # each line that the last edit changed, with its new wording
        self.observe(self._follow_edit, "value")
        self.offer(lines)

    @property
    def lines(self) -> list[str]:
        return [one_line(line) for line in self.value.splitlines() if line.strip()]

    @property
    def _rows(self) -> list[str]:
        return [one_line(line) for line in self.value.split("\n")]

    def offer(self, lines: Iterable[str]) -> int:
        """Put these in place of the last lines offered. Return how many of the learner's own stay below them."""
        offered = list(map(one_line, lines))
        not_typed = {*self.offered.value, *offered}
        typed = [line for line in self.lines if line not in not_typed]
        self._wordings = []  # these are other lines, and no rewording of the old ones
        self.offered.value = offered
        self.value = "\n".join(offered + typed)
        self._wordings = self._rows  # of each line, or what it said before it was emptied
        return len(typed)

    def _follow_edit(self, _: object) -> None:
        earlier = self._wordings
        self._wordings = rows = self._rows
        present = Counter(rows)
        self.reworded = {}
        if len(earlier) == len(rows):  # no line was added or removed
            for place, (before, now) in enumerate(zip(earlier, rows, strict=True)):
                if not now or present[now] > 1:  # on the way to another wording
                    self._wordings[place] = before
                elif before and before not in present:
                    self.reworded[before] = now

    def follow(self, by_line: dict[str, Value]) -> dict[str, Value]:
        """What is kept for each line, moved to that line's new wording. Nothing is written over."""
        moved = dict(by_line)
        for old, new in self.reworded.items():
            if old in moved and new not in moved:
                moved[new] = moved.pop(old)
        return moved


def one_line(text: str) -> str:
    return " ".join(text.split())


def as_html(*results: object) -> str:
    return view(*results)._repr_html_() if results else ""


def set_html(target: HTML, *results: object) -> None:
    target.value = as_html(*results)


def reveal(control: DOMWidget, wanted: object) -> None:
    control.layout.display = None if wanted else "none"


def text_box(label: str, value: str = "", rows: int = 3, placeholder: str = "") -> Textarea:
    return Textarea(value, description=label, rows=rows, placeholder=placeholder, layout=WIDE)


def dropdown(label: str, options: Iterable[object] = ()) -> Dropdown:
    return Dropdown(options=options, description=label, layout=WIDE)


def row(*controls: Widget) -> HBox:
    return HBox(controls, layout={"flex_flow": "row wrap", "margin": "4px 0"})


def drawer(label: str, *controls: Widget) -> VBox:
    """Controls that are hidden until asked for. An Accordion would not open by keyboard."""
    handle = ToggleButton(description=label, icon="caret-right", layout={"width": "max-content"})
    inside = VBox(controls, layout={"display": "none"})

    def toggle(_: object) -> None:
        handle.icon = "caret-down" if handle.value else "caret-right"
        reveal(inside, handle.value)

    handle.observe(toggle, "value")
    return VBox([handle, inside])
