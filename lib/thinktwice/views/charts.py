"""Bar charts with intervals. They are HTML tables, so they can be read with no styles or with a screen reader."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle

from markupsafe import Markup

from ..language import t, translated
from ..measure import Mean, Rate
from .parts import View, join, small, table, tag, tally, tint, title

Measure = Rate | Mean
SERIES_HUES = ("info", "warn", "good", "other", "plain")
ONE_LINE = "white-space: nowrap"


def chart(heading: str, data: Mapping[str, Measure] | Mapping[str, Mapping[str, Measure]], top: float = 1) -> View:
    """One bar for each rate or mean, from 0 to `top`. Give a dict of dicts for bars in groups."""
    grouped = any(isinstance(entry, Mapping) for entry in data.values())
    rows = []
    for label, entry in data.items():
        label = translated(label)
        group = entry if isinstance(entry, Mapping) else {"": entry}
        for (name, measure), hue in zip(group.items(), cycle(SERIES_HUES)):
            names = [label]
            if grouped:
                names = [tag("b", label, style=ONE_LINE), tag("span", translated(name), style=ONE_LINE)]
            rows.append([*names, bar(measure.value, top, hue, measure.interval), figure(measure)])
            label = ""  # only a group's first row has it
    axis = join("0", tag("span", "100%" if top == 1 else f"{top:g}", style="float: right"))
    blank = [""] * (1 + grouped)
    body = table([*blank, axis, t("Result (95% interval)")], rows, [*blank, "36%", ""])
    return View(
        join(title(heading), body, small(t("The line under each bar is its 95% interval."))), f"chart: {heading}"
    )


def figure(measure: Measure) -> str:
    """A rate or a mean in the reader's language."""
    scored = translated(replace(measure, unscored={}))
    if measure.unscored:
        return t("{scored}; unscored: {causes}", scored=scored, causes=tally(measure.unscored))
    return scored


def bar(value: float | None, top: float, hue: str = "info", interval: tuple[float, float] | None = None) -> Markup:
    if value is None:
        return Markup()
    filled = tag("div", style=f"width: {value / top:.1%}; height: 12px; background-color: {tint(hue, 0.85)}")
    track = tag("div", filled, style=f"background-color: {tint('plain', 0.12)}; min-width: 80px")
    if interval is None:
        return track
    low, high = (end / top for end in interval)
    ends = "box-sizing: border-box; height: 6px; border: 2px solid; border-top: none"
    return join(track, tag("div", style=f"margin-left: {low:.1%}; width: {high - low:.1%}; {ends}"))
