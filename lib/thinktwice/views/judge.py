"""A judge's verdict, with how it was reached and how far to trust it."""

from markupsafe import Markup

from ..judge import Verdict
from ..language import t, translated
from .parts import badge, card, draw, small, title
from .replies import origin


def answer(verdict: Verdict) -> Markup:
    if verdict.unread:
        return badge(t("not checked"), "warn")
    words = {"yes": t("yes"), "no": t("no"), "unsure": t("unsure")}
    return badge(words[verdict.answer], "warn" if verdict.unsure else "info")


def odds(verdict: Verdict) -> str:
    """Each reading's chance of yes. A verdict that was read from text has none."""
    known = [reading.odds for reading in verdict.readings if reading.odds is not None and not reading.from_text]
    return t(" and ").join(f"{chance:.0%}" for chance in known)


def grounds(verdict: Verdict | None) -> Markup | None:
    """The judge's reasons, and its measured error on this question."""
    if verdict is None or not (verdict.replies or verdict.readings):
        return None
    reasons = t("The judge's reasons: {reasons}", reasons=verdict.reasons) if verdict.reasons else None
    return small(reasons, " ", t("The judge can err: {reliability}.", reliability=translated(verdict.reliability)))


@draw.register
def _(verdict: Verdict) -> Markup:
    chances = small(t("Chance of yes: {odds}", odds=odds(verdict))) if odds(verdict) else None
    return card(title(t("The judge"), answer(verdict), origin(*verdict.replies)), chances, grounds(verdict))
