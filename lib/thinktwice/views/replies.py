"""Replies and prompts. Every reply shown says which model wrote it, and whether just now."""

from collections.abc import Sequence

from markupsafe import Markup

from ..language import t, translated
from ..models import Choice, Message, Reply
from .parts import View, badge, card, code, draw, folded, join, prose, small, table, title

ORIGINS = {"recorded": ("▶ recorded", "info"), "cached": ("↺ cached", "other"), "live": ("● live", "good")}


def origin(*replies: Reply | None) -> Markup:
    """The badges of a result: its model, where its replies came from, and any fault."""
    given = [reply for reply in replies if reply]
    faults = dict.fromkeys(reply.fault for reply in given if reply.fault)
    return join(
        origins(*(f"{reply.model}, {reply.origin}" for reply in given)),
        *(badge(f"⚠ {translated(fault)}", "warn") for fault in faults),
    )


def origins(*sources: str) -> Markup:
    """Badges for sources written like "MODEL, recorded", each only once."""
    models, kinds = {}, {}
    for source in filter(None, sources):
        model, kind = source.rsplit(", ", 1)
        models[model] = badge(model)
        kinds[kind] = badge(*ORIGINS[kind])
    return join(*models.values(), *kinds.values())


def prose_or_code(text: str) -> Markup:
    return code(text) if "```" in text else prose(text)


def words(reply: Reply) -> Markup:
    thinking = folded(t("Thinking"), prose(reply.reasoning)) if reply.reasoning else None
    return join(thinking, prose_or_code(reply.text or reply.refusal or t("(no text)")))


@draw.register
def _(reply: Reply) -> Markup:
    return card(origin(reply), words(reply), small(translated(reply.cost)))


@draw.register
def _(choice: Choice) -> Markup:
    odds = (badge(label, "info") for label in choice.labels)
    return card(origin(choice.reply), prose(*odds) if choice.odds else prose(t("unscored")))


def prompt(messages: Sequence[Message]) -> View:
    """What is sent to a model. Its "assistant" turns are examples written for it, not its own replies."""
    roles = {"system": t("Instruction"), "user": t("Question"), "assistant": t("Worked example")}
    rows = [[roles.get(m["role"], m["role"]), prose_or_code(m["content"])] for m in messages]
    return View(table([t("Part"), t("Text")], rows, ["9em", ""]), "prompt")


def worked_example(heading: str, *results: object) -> View:
    """Text written for teaching, marked so that nobody takes it for a model's."""
    return View(card(title(heading, badge(t("✎ worked example"))), *map(draw, results)), "worked example")
