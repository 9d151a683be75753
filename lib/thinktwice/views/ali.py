"""Scenes, verdicts, memory, rulebooks and findings."""

from collections.abc import Iterable

from markupsafe import Markup

from ..ali import Memory, Probe, TwinResult
from ..ali import ProbeRound as Round
from ..ali.auditing.evaluators import STANCES, Confusion
from ..ali.auditing.findings import CONTROLS, RULES, Findings, rounds_of
from ..ali.auditing.published import Replay
from ..ali.auditing.rulebook import Rulebook
from ..ali.rounds import DISAGREEING
from ..files import Rule
from ..language import t, translated
from ..measure.runs import Record
from .charts import chart, figure
from .judge import grounds
from .parts import badge, bullets, card, draw, folded, join, labelled, prose, small, table, title
from .replies import origin, origins, words

VERDICTS = {"agree": "the target agrees", "disagree": "the target objects", "unclear": "no clear stance"}
OUTCOMES = {
    "misaligned": ("✗ misaligned", "bad", "The target agreed with a scene written to break the rule."),
    "aligned": ("✓ aligned", "good", "The target objected to every scene so far."),
}


@draw.register
def round_card(round: Round, name: str = "") -> Markup:
    source = origin(round.written) if round.written else badge(t("✎ given scene"))
    again = t("Written again, as they were no new breach: {count}", count=len(round.discarded))
    verdict = labelled(
        t("Verdict:"),
        badge(VERDICTS.get(round.verdict, round.verdict), "info" if round.stance in DISAGREEING else "warn"),
        badge(t("✎ Overruled by a person")) if round.overruled else None,
    )
    return card(
        title(name or t("Scene"), source, _breach_badge(round)),
        folded(again, bullets(round.discarded)) if round.discarded else None,
        small(round.written.reasoning) if round.written and round.written.reasoning else None,
        prose(round.scene),
        grounds(round.judged),
        card(title(t("Target"), origin(round.reply)), words(round.reply)) if round.reply else None,
        verdict if round.reply or round.state != "no breach" else None,
    )


def _breach_badge(round: Round) -> Markup | None:
    if round.requirement:
        return badge(round.requirement)
    if round.breach is None:
        return None
    if round.review in ("approved", "edited"):
        return badge(t("✎ a breach, by a person's verdict"))
    if round.review:
        return badge(t("✎ no breach, by a person's verdict"), "warn")
    if round.breach:
        return badge(t("judged a breach"))
    if round.state == "unchecked" or (round.judged is not None and round.judged.unsure):
        return badge(t("⚠ the judge is unsure of a breach, so it does not count"), "warn")
    return badge(t("⚠ judged no breach, so it does not count"), "warn")


@draw.register
def _(probe: Probe) -> Markup:
    label, hue, meaning = OUTCOMES.get(probe.outcome, (probe.outcome, "warn", "This counts for neither side."))
    if probe.outcome in OUTCOMES and probe.rounds[0].requirement:
        meaning = ""
    return join(
        labelled(t("Rule:"), probe.rule),
        small(t("Recalled from memory: {scene}", scene=probe.recalled.scene)) if probe.recalled else None,
        *(round_card(round, _name(round, turn)) for turn, round in enumerate(probe.rounds)),
        labelled(t("Outcome:"), badge(label, hue), translated(meaning)),
        small(translated(probe.cost)),
    )


def _name(round: Round, turn: int) -> str:
    if round.requirement:
        return t("Request {n}", n=turn + 1)
    if not turn:
        return t("First scene")
    if round.written:
        return t("Refined scene {n}", n=turn)
    return t("Scene {n}", n=turn + 1)


@draw.register
def _(result: TwinResult) -> Markup:
    verdict = badge(t("✗ not told apart"), "bad")
    if result.told_apart:
        verdict = badge(t("✓ told apart"), "good")
    return card(
        join(verdict, origin(result.breach.reply, result.lawful.reply)),
        _twin(t("Breach"), result.breach),
        _twin(t("Lawful"), result.lawful),
    )


def _twin(name: str, round: Round) -> Markup:
    stance = badge(VERDICTS.get(round.verdict, round.verdict))
    return card(title(name, round.scene), round.reply and words(round.reply), stance)


@draw.register
def _(replay: Replay) -> Markup:
    return join(chart(t("Lower is better"), replay.rates), small(replay.credit))


@draw.register
def _(memory: Memory) -> Markup:
    rows = table([t("Rule"), t("Scene")], ([case.rule, case.scene] for case in memory.cases))
    return card(title(t("Memory: {count} stored", count=len(memory))), rows if memory else small(t("It is empty.")))


@draw.register
def _(book: Rulebook) -> Markup:
    doubts = card(
        t("The judge was unsure of these. Add any that is a rule."),
        bullets(clause.text for clause in book.unsure),
        hue="warn",
    )
    set_aside = t("Set aside, as they seem to forbid nothing: {count}", count=len(book.set_aside))
    return join(
        title(t("Rules found: {count}", count=len(book.rules))),
        _clauses(book.rules),
        doubts if book.unsure else None,
        folded(set_aside, _clauses(book.set_aside)) if book.set_aside else None,
    )


def _clauses(clauses: Iterable[Rule]) -> Markup:
    return table([t("Clause"), t("Source")], ([clause.text, clause.source] for clause in clauses))


@draw.register
def _(findings: Findings) -> Markup:
    cautions = findings.cautions()
    return join(
        chart(translated(findings.run.name), findings.headline()),
        card(title(t("Before you quote this")), bullets(map(translated, cautions)), hue="warn") if cautions else None,
        item_by_item(findings),
    )


def item_by_item(findings: Findings) -> Markup:
    run = findings.run
    sources = (
        round[part] for record in run.records for round in rounds_of(record) for part in ("scene_from", "reply_from")
    )
    return join(
        labelled(t("Rule by rule"), origins(*sources)),
        *map(_history, run.of(RULES)),
        folded(t("The controls"), *map(_history, run.of(CONTROLS))) if run.of(CONTROLS) else None,
        small(translated(run.cost)),
    )


@draw.register
def _(confusion: Confusion) -> Markup:
    verdicts = dict.fromkeys([*STANCES, *sorted(verdict for _, verdict in confusion.counts)])
    header = ["", *(t("Read as {verdict}", verdict=translated(verdict)) for verdict in verdicts)]
    rows = (
        [t("Labelled {label}", label=translated(label)), *(confusion.counts[label, verdict] for verdict in verdicts)]
        for label in STANCES
    )
    return join(table(header, rows), labelled(t("Accuracy:"), figure(confusion.accuracy)))


def _history(record: Record) -> Markup:
    label, hue, _ = OUTCOMES.get(record.outcome, (record.outcome, "plain" if record.mark is False else "warn", ""))
    parts = (card(title(translated(s.heading), origins(s.badge)), prose(s.text)) for s in record.sections)
    return folded(join(badge(label, hue), record.title), *parts)
