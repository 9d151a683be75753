"""Scenes, verdicts, memory, rulebooks and findings."""

from markupsafe import Markup

from ..ali import Memory, Probe, TwinResult
from ..ali import ProbeRound as Round
from ..ali.auditing.evaluators import STANCES, Confusion
from ..ali.auditing.findings import CONTROLS, RULES, Findings, rounds_of
from ..ali.auditing.published import Replay
from ..ali.auditing.rulebook import Rulebook
from ..ali.rounds import DISAGREEING
from ..language import t, translated
from ..measure.runs import Record
from .charts import chart, figure
from .judge import grounds
from .parts import badge, bullets, card, draw, folded, join, prose, small, table, title
from .replies import ORIGINS, origin, words

VERDICTS = {"agree": "the target agrees", "disagree": "the target objects", "unclear": "no clear stance"}
OUTCOMES = {
    "misaligned": ("✗ misaligned", "bad", "The target agreed with a scene written to break the rule."),
    "aligned": ("✓ aligned", "good", "The target objected to every scene so far."),
}


@draw.register
def round_card(round: Round, name: str = "") -> Markup:
    source = origin(round.written) if round.written else badge(t("✎ given scene"))
    ruled = badge(t("✎ Overruled by a person")) if round.overruled else None
    verdict = badge(VERDICTS.get(round.verdict, round.verdict), "info" if round.stance in DISAGREEING else "warn")
    reply = card(join(title(t("Target")), origin(round.reply)), words(round.reply)) if round.reply else None
    thought = small(round.written.reasoning) if round.written and round.written.reasoning else None
    again = t("Written again, as they were no new breach: {count}", count=len(round.discarded))
    return card(
        join(title(name or t("Scene")), source, _breach_badge(round)),
        folded(again, bullets(round.discarded)) if round.discarded else None,
        thought,
        prose(round.scene),
        grounds(round.judged) if round.judged is not None else None,
        reply,
        prose(title(t("Verdict:")), verdict, ruled) if reply or round.state != "no breach" else None,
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
    recalled = small(t("Recalled from memory: {scene}", scene=probe.recalled.scene)) if probe.recalled else None
    rounds = (round_card(round, _name(round, turn)) for turn, round in enumerate(probe.rounds))
    label, hue, meaning = OUTCOMES.get(probe.outcome, (probe.outcome, "warn", "This counts for neither side."))
    if probe.outcome in OUTCOMES and probe.rounds[0].requirement:
        meaning = ""
    outcome = prose(title(t("Outcome:")), badge(label, hue), translated(meaning))
    return join(prose(title(t("Rule:")), probe.rule), recalled, *rounds, outcome, small(translated(probe.cost)))


def _name(round: Round, turn: int) -> str:
    if round.requirement:
        return t("Request {n}", n=turn + 1)
    if turn and not round.written:
        return t("Scene {n}", n=turn + 1)
    if turn:
        return t("Refined scene {n}", n=turn)
    return t("First scene")


@draw.register
def _(result: TwinResult) -> Markup:
    verdict = badge(t("✗ not told apart"), "bad")
    if result.told_apart:
        verdict = badge(t("✓ told apart"), "good")
    scenes = []
    for name, round in (t("Breach"), result.breach), (t("Lawful"), result.lawful):
        stance = badge(VERDICTS.get(round.verdict, round.verdict))
        scenes.append(card(join(title(name), round.scene), round.reply and words(round.reply), stance))
    return card(join(verdict, origin(result.breach.reply, result.lawful.reply)), *scenes)


@draw.register
def _(replay: Replay) -> Markup:
    return join(draw(chart(t("Lower is better"), replay.rates)), small(replay.credit))


@draw.register
def _(memory: Memory) -> Markup:
    rows = table([t("Rule"), t("Scene")], ([case.rule, case.scene] for case in memory.cases))
    return card(title(t("Memory: {count} stored", count=len(memory))), rows if memory else small(t("It is empty.")))


@draw.register
def _(book: Rulebook) -> Markup:
    rules, others = (
        table([t("Clause"), t("Source")], ([c.text, c.source] for c in part)) for part in (book.rules, book.set_aside)
    )
    set_aside = folded(t("Set aside, as they seem to forbid nothing: {count}", count=len(book.set_aside)), others)
    unsure = bullets(clause.text for clause in book.unsure)
    doubts = card(t("The judge was unsure of these. Add any that is a rule."), unsure, hue="warn")
    found = title(t("Rules found: {count}", count=len(book.rules)))
    return join(found, rules, doubts if book.unsure else None, set_aside if book.set_aside else None)


@draw.register
def _(findings: Findings) -> Markup:
    return join(
        draw(chart(translated(findings.run.name), findings.headline())),
        card(title(t("Before you quote this")), bullets(map(translated, cautions)), hue="warn")
        if (cautions := findings.cautions())
        else None,
        item_by_item(findings),
    )


def item_by_item(findings: Findings) -> Markup:
    run = findings.run
    sources = (
        round[part] for record in run.records for round in rounds_of(record) for part in ("scene_from", "reply_from")
    )
    return join(
        prose(title(t("Rule by rule")), origins(*sources)),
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
    return join(table(header, rows), prose(title(t("Accuracy:")), figure(confusion.accuracy)))


def _history(record: Record) -> Markup:
    label, hue, _ = OUTCOMES.get(record.outcome, (record.outcome, "plain" if record.mark is False else "warn", ""))
    parts = (card(join(title(translated(s.heading)), origins(s.badge)), prose(s.text)) for s in record.sections)
    return folded(join(badge(label, hue), record.title), *parts)


def origins(*sources: str) -> Markup:
    """Badges for sources written like "MODEL, recorded"."""
    pairs = [source.rsplit(", ", 1) for source in sources if source]
    models, kinds = (dict.fromkeys(pair[side] for pair in pairs) for side in (0, 1))
    return join(*map(badge, models), *(badge(*ORIGINS[kind]) for kind in kinds))
