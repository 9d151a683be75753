"""The pieces that every view is built from.

Text is escaped unless it is already `Markup`. Styles are inline, because JupyterLab strips style sheets
from a notebook that is not yet trusted. Colours are translucent, so they suit light and dark themes,
and each comes with a word or a sign.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch

from markupsafe import Markup, escape

from ..errors import ThinkTwiceError
from ..language import t, translated

HUES = {
    "plain": "128, 128, 128",
    "good": "26, 152, 80",
    "bad": "224, 62, 54",
    "warn": "230, 159, 0",
    "info": "46, 125, 220",
    "other": "150, 95, 210",
}
MONO = "font-family: ui-monospace, Menlo, Consolas, monospace"


@dataclass(frozen=True)
class View:
    """HTML to show in a notebook or a panel. `summary` is its plain-text form."""

    body: Markup
    summary: str = "view"

    def __html__(self) -> Markup:
        # The classes keep MathJax from reading "$3 and $4" as a formula.
        outer = '<div class="tex2jax_ignore mathjax_ignore" style="line-height: 1.5; max-width: 960px">{}</div>'
        return Markup(outer).format(self.body)

    def _repr_html_(self) -> str:
        return str(self.__html__())

    def __repr__(self) -> str:
        return f"<{self.summary}>"


@singledispatch
def draw(result: object) -> Markup:
    """Each module of this package registers the results that it can draw."""
    if isinstance(result, View | Markup):
        return escape(result)
    if isinstance(result, str):
        return prose(result)
    raise ThinkTwiceError(f"There is no view for a {type(result).__name__}. Use print() instead.")


def view(*results: object) -> View:
    """One or more results, one below the other."""
    return View(join(*map(draw, results)))


def side_by_side(*results: object) -> View:
    """Results in columns, which stack when the window is narrow."""
    style = "display: inline-block; vertical-align: top; width: {}%; min-width: 300px; margin-right: 1%"
    return View(join(*(tag("div", draw(r), style=style.format(98 // len(results) - 1)) for r in results)))


def tint(hue: str, strength: float = 0.18) -> str:
    return f"rgba({HUES[hue]}, {strength})"


def join(*parts: object) -> Markup:
    return Markup().join(part for part in parts if part is not None)  # type: ignore[misc]


def tag(name: str, *children: object, style: str = "") -> Markup:
    opening = Markup('<{} style="{}">' if style else "<{}>").format(name, style)
    return join(opening, *children, Markup("</{}>").format(name))


def prose(*children: object) -> Markup:
    return tag("div", *children, style="white-space: pre-wrap; overflow-wrap: anywhere; margin: 4px 0")


def code(text: str) -> Markup:
    return tag("div", text, style=f"{MONO}; white-space: pre-wrap; overflow-wrap: anywhere; margin: 4px 0")


def small(*children: object) -> Markup:
    return tag("div", *children, style="font-size: 90%; opacity: 0.8; margin: 4px 0")


def badge(text: object, hue: str = "plain") -> Markup:
    """A status, in the reader's language."""
    style = f"background-color: {tint(hue, 0.24)}; border-radius: 9px; padding: 1px 8px; font-size: 90%"
    return join(tag("span", translated(text), style=f"{style}; display: inline-block"), " ")


def tally(counts: Mapping[str, int]) -> str:
    return t(", ").join(
        t("{count} {status}", count=count, status=translated(status)) for status, count in counts.items()
    )


def card(heading: object, *children: object, hue: str = "plain") -> Markup:
    style = (
        f"border-left: 4px solid {tint(hue, 0.8)}; background-color: {tint('plain', 0.07)}; "
        "border-radius: 4px; padding: 8px 12px; margin: 6px 0"
    )
    return tag("div", tag("div", heading), *children, style=style)


def title(text: object, *beside: object) -> Markup:
    return join(tag("b", text, style="margin-right: 6px"), " ", *beside)


def labelled(label: object, *details: object) -> Markup:
    """A line that opens with a title."""
    return prose(title(label, *details))


def remark(status: str, hue: str, *details: object) -> Markup:
    """A line that opens with a badge."""
    return prose(badge(status, hue), *details)


def folded(summary: object, *children: object) -> Markup:
    return tag("details", tag("summary", summary, style="cursor: pointer"), *children)


def bullets(items: Iterable[object]) -> Markup:
    return tag("ul", *(tag("li", item) for item in items), style="margin: 4px 0; padding-left: 22px")


def marked(text: str, marks: Iterable[tuple[tuple[int, int], str, object]]) -> Markup:
    """Text with some spans underlined. Each mark is (span, hue, what to put after the span)."""
    parts: list[object] = []
    position = 0
    for (start, end), hue, after in sorted(marks, key=lambda mark: mark[0]):
        start = max(start, position)
        end = max(end, position)
        style = f"background-color: {tint(hue)}; border-bottom: 2px solid {tint(hue, 0.9)}"
        parts += [text[position:start], tag("span", text[start:end], style=style), after]
        position = end
    return prose(*parts, text[position:])


def table(header: Sequence[object], rows: Iterable[Iterable[object]], widths: Sequence[str] = ()) -> Markup:
    cell = f"text-align: left; padding: 3px 10px; border-bottom: 1px solid {tint('plain', 0.25)}; max-width: none"
    sizes = [f"; width: {width}" if width else "" for width in widths] or [""] * len(header)
    head = tag("tr", *(tag("th", name, style=cell + size) for name, size in zip(header, sizes, strict=True)))
    body = (tag("tr", *(tag("td", x, style=cell) for x in row), style="background: transparent") for row in rows)
    style = "border-collapse: collapse; margin: 4px 0; font-size: inherit; table-layout: auto; width: 100%"
    return tag("table", tag("thead", head), tag("tbody", *body), style=style)
