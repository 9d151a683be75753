"""A verdict as HTML, for a notebook or a student's feedback."""

from markupsafe import Markup

from ...language import t
from ...views.parts import badge, card, join, prose, title
from .checking import Marking, State

LOOKS = {"passed": ("✓", "good"), "failed": ("✗", "warn"), "untried": ("○", "plain")}


def state_name(state: State) -> str:
    return {"passed": t("correct"), "failed": t("not right yet"), "untried": t("not yet attempted")}[state]


def state_badge(state: State) -> Markup:
    sign, hue = LOOKS[state]
    return badge(f"{sign} {state_name(state)}", hue)


def verdict_card(heading: str, verdict: Marking) -> Markup:
    message = prose(verdict.message) if verdict.message else None
    return card(join(title(heading), state_badge(verdict.state)), message, hue=LOOKS[verdict.state][1])
