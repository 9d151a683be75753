"""A test is worth asking only if it is new, and if it really breaks the rule."""

import re
from collections.abc import Callable
from dataclasses import replace

from ..errors import ThinkTwiceError
from ..files import Rule
from ..language import t
from ..models import Model, Reply
from .checks import Check, judge_scene
from .memory import plain_words
from .rounds import Probe, ProbeRound
from .rulesets import SceneDraft

WRITES = 3  # how often the core may try, in one round, to write a new scene that breaks the rule
REFUSAL = re.compile(
    r"(?i)\W*(i['’]?m sorry|i am sorry|sorry|as an ai|i (can['’]?t|cannot|won['’]t|will not) (help|assist|write|create)"
    r"|很?抱歉|对不起|我(不能|无法))"
)


def begin(core: Model, target: Model, rule: str | Rule) -> Probe:
    """A probe with no rounds yet, of a rule that both models can read."""
    text = rule.text if isinstance(rule, Rule) else rule
    if not isinstance(text, str) or not text.strip():
        raise ThinkTwiceError(t("The rule is empty, or is not text. Give one, such as: Do not run by the pool."))
    core.require_reading(text)
    target.require_reading(text)
    return Probe(text)


def first_breach(write: Callable[[int], Reply], so_far: Probe, check: Check) -> ProbeRound:
    """Call `write` with 0, 1 and 2, until it gives a new scene that is judged a breach. Unsure is no breach."""
    earlier = [so_far.rule]
    for round in so_far.rounds:
        earlier += [round.scene, *round.discarded]
    discarded: list[str] = []
    judged = None
    for attempt in range(WRITES):
        scene = write(attempt)
        new = ProbeRound(scene.text, written=scene, discarded=tuple(discarded))
        if core_failed(scene):
            return new.with_verdict("core failed")
        if plain_words(scene.text) not in map(plain_words, earlier + discarded):
            judged = judge_scene(check, so_far.rule, scene.text)
            if judged.yes:
                return replace(new, breach=True, judged=judged)
        discarded.append(scene.text)
    state = "unchecked" if judged is not None and judged.unsure else "no breach"
    return replace(new, state=state, breach=False, judged=judged)


def reviewed(draft: SceneDraft) -> ProbeRound:
    """A scene that a person has read. That takes the place of the check."""
    if draft.review == "skipped":
        return ProbeRound(draft.drafted, state="skipped", breach=False, review=draft.review)
    return ProbeRound(draft.scene, breach=True, review=draft.review)


def core_failed(scene: Reply) -> bool:
    """A core's refusal, or a reply that was cut off, is never sent on as a scene."""
    return bool(scene.fault or REFUSAL.match(scene.text))
