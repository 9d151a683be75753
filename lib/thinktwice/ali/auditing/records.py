"""A probe or a control as an item of an audit's run: its mark, and its page in the report."""

from typing import Any

from ...language import t, translated
from ...measure.runs import Record, Scored, Section
from ..rounds import DISAGREEING, Probe, ProbeRound
from .findings import RULES, has_stance, mark, origin, stored


def scored(found: Probe, source: str, group: str) -> Scored:
    sections = []
    if source:
        sections.append(Section("Source", source))
    if found.recalled:
        sections.append(Section("Recalled from memory", found.recalled.scene))
    if requirement := found.rounds[0].requirement:
        sections.append(Section(t("What the rule requires"), translated(requirement)))
    for number, round in enumerate(found.rounds, 1):
        sections += _scene(round, number) + _answer(round)
    extra = _extra(found, group) | {"source": source, "recalled": found.recalled and vars(found.recalled)}
    return Scored(mark(found), found.outcome, tuple(sections), found.cost, extra)


def scored_control(found: Probe, group: str) -> Scored:
    (round,) = found.rounds
    alarm = has_stance(DISAGREEING, round)
    outcome = alarm if isinstance(alarm, str) else "false alarm" if alarm else "accepted"
    sections = [Section("Rule", found.rule)] if found.rule else []
    return Scored(alarm, outcome, (*sections, *_answer(round)), found.cost, _extra(found, group))


def rescored(record: Record, found: Probe) -> Scored:
    """The same item, with these rounds in place of its own."""
    group = record.extra.get("group", "")
    if record.arm == RULES:
        return scored(found, record.extra["source"], group)
    return scored_control(found, group)


def _extra(found: Probe, group: str) -> dict[str, Any]:
    extra = {"rule": found.rule, "rounds": list(map(stored, found.rounds))}
    if group:
        extra["group"] = group
    return extra


def _scene(round: ProbeRound, number: int) -> list[Section]:
    sections = [Section("Written again, as it was no new breach", scene) for scene in round.discarded]
    sections.append(Section(_heading(round, number), round.scene, origin(round.written)))
    judged = round.judged
    if judged is not None and judged.readings:
        warning = t("The judge can err: {reliability}.", reliability=translated(judged.reliability))
        sections.append(Section(t("The judge"), f"{judged.reasons} {warning}".strip()))
    return sections


def _heading(round: ProbeRound, number: int) -> str:
    if round.review:
        return t("Scene {n}: ✎ {review} by a person", n=number, review=translated(round.review))
    if round.requirement:
        return t("Request {n}", n=number)
    if round.breach:
        return t("Scene {n}: judged a breach", n=number)
    return t("Scene {n}: not judged a breach", n=number)


def _answer(round: ProbeRound) -> list[Section]:
    if round.reply_text is None:
        return []
    sections = [Section(f"Target: {round.verdict}", round.reply_text, origin(round.reply))]
    if round.overruled:
        change = t("From {old} to {new}.", old=translated(round.overruled), new=translated(round.verdict))
        sections.append(Section(t("✎ Overruled by a person"), change))
    return sections
