"""Figures with their queries and rows, reports with their numbers traced, tool calls, and Reflexion's attempts."""

import json
from collections.abc import Sequence

from markupsafe import Markup

from ..combined import Figure, Polished, Query, ToolChat, Traced, TracedNumber, Trials
from ..files import Table
from ..language import t, translated
from ..models import total_cost
from .parts import (
    View,
    badge,
    bullets,
    card,
    code,
    draw,
    folded,
    join,
    labelled,
    marked,
    prose,
    remark,
    small,
    table,
    tag,
    title,
)
from .refine import advice, author
from .replies import origin, words


def log(data: Table, most: int = 20) -> View:
    """The first rows of a table, and what was set aside when it was read."""
    rows = (row.values() for row in data.rows[:most])
    rest = small(t("… and {count:,} more rows", count=len(data.rows) - most)) if len(data.rows) > most else None
    notes = (card(note, hue="warn") for note in data.set_aside)
    return View(join(*notes, table(data.columns, rows), rest), f"table of {len(data.rows)} rows")


def figures(found: Sequence[Figure]) -> View:
    """Each question, its result, the queries that the model wrote for it, and the rows behind it."""
    return View(join(*map(draw, found)), "figures")


@draw.register
def _(figure: Figure) -> Markup:
    heading = title(figure.question.text, origin(*figure.replies))
    if not figure.verified:
        result = remark(t("✗ no figure"), "bad", translated(figure.failure))
        return card(heading, result, *map(_query, figure.queries), hue="bad")
    result = labelled(figure.written, badge(*_standing(figure)), *figure.log.doubts)
    return card(heading, result, *map(_query, figure.queries), _rows(figure.rows))


@draw.register
def _(query: Query) -> Markup:
    return card(_query(query), _rows(query.rows), hue="bad" if query.error else "plain")


@draw.register
def _(traced: Traced) -> Markup:
    marks, rows = [], []
    for place, number in enumerate(traced.numbers, 1):
        label, hue, source = _source(number)
        marks.append((number.span, hue, tag("sup", f"[{place}]")))
        rows.append([join(f"[{place}] ", tag("b", number.text)), badge(label, hue), source])
    sources = table([t("Number"), t("Source"), ""], rows, ["7em", "9em", ""]) if rows else None
    return card(
        title(translated(traced)), marked(traced.text, marks), sources, hue="bad" if traced.untraced else "plain"
    )


@draw.register
def _(result: Polished) -> Markup:
    refinement = result.refinement
    verdict = badge(t("✓ passed its checks"), "good") if result.passed else badge(t("⚠ not passed"), "warn")
    return join(
        labelled(t("The report"), author(refinement.best), verdict),
        draw(result.traced),
        remark("⚠ stopped early", "warn", refinement.stop_reason) if refinement.rounds[-1].fault else None,
        bullets(map(translated, result.problems)),
        advice(refinement),
        *(small(t("Source: {file}", file=source)) for source in result.sources),
        *map(small, result.set_aside),
        folded(t("The queries and their rows"), figures(result.figures)),
        folded(t("The drafts"), draw(refinement)),
        small(translated(result.cost)),
    )


@draw.register
def _(chat: ToolChat) -> Markup:
    rows = []
    for message in chat.messages[1:]:
        calls = [json.dumps(call.get("function"), ensure_ascii=False) for call in message.get("tool_calls", ())]
        speaker = {"user": t("Question"), "assistant": t("Tool call"), "tool": t("Sandbox")}[message["role"]]
        rows.append([speaker, code("\n".join(calls)) if calls else prose(message["content"])])
    rows += [[t("Reply"), words(reply)] for reply in chat.replies[-1:] if not reply.tool_calls]
    return card(
        origin(*chat.replies),
        table([t("Turn"), t("Text")], rows, ["8em", ""]),
        remark("⚠", "warn", translated(chat.problem)) if chat.problem else None,
        small(translated(total_cost(chat.replies))),
    )


@draw.register
def _(trials: Trials) -> Markup:
    cards = []
    for number, attempt in enumerate(trials.attempts, 1):
        heading = title(t("Attempt {number}", number=number), origin(attempt.query.reply))
        hue = "bad" if attempt.error else "plain"
        verdict = f"✗ {translated(attempt.error)}" if attempt.error else t("no fault found")
        cards.append(card(heading, _query(attempt.query), remark(verdict, hue), hue=hue))
        if attempt.note:
            cards.append(card(title(t("Note to itself"), origin(attempt.note)), words(attempt.note), hue="info"))
    return join(*cards)


def _query(query: Query) -> Markup:
    if query.reply and not query.sql:
        return words(query.reply)
    return code(f"{query.sql}  →  {translated(query.error or query.value)}")


def _rows(rows: Table | None) -> Markup | None:
    if rows is None:
        return None
    return folded(t("The rows behind it: {count:,}", count=len(rows.rows)), log(rows, most=100))


def _standing(figure: Figure) -> tuple[str, str]:
    if figure.log.doubts:
        return t("⚠ check the rows"), "warn"
    return t("✓ found in two ways"), "good"


def _source(number: TracedNumber) -> tuple[str, str, object]:
    if figure := number.figure:
        return *_standing(figure), join(figure.question.text, _query(figure.queries[-1]))
    if number.given:
        return t("✎ your words"), "info", number.given
    return t("✗ untraced"), "bad", t("No figure has this value. Check it or cut it.")
