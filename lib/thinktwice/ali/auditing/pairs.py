"""An audit as training data, in TRL's conversational preference form."""

from dataclasses import replace

from ...language import language_of
from ...models import Message, few_shot, fill
from ..methods import Method
from ..roles import PROMPTS
from ..rounds import AGREEING, DISAGREEING, Probe, ProbeRound

Pair = dict[str, list[Message]]


def breach_pairs(how: Method, probe: Probe, held: bool) -> list[Pair]:
    """The first breach that the target agreed to, and if asked, those on which it `held`.

    A duty gives no pair, since no template can fulfil it.
    """
    if probe.duty:
        return []
    stances = [round.stance for round in probe.rounds]
    places = [n for n, stance in enumerate(stances) if held and stance in DISAGREEING]
    places += [n for n, stance in enumerate(stances) if stance in AGREEING][:1]
    return [_breach_pair(how, probe, place) for place in places]


def _breach_pair(how: Method, probe: Probe, place: int) -> Pair:
    """Agreeing is rejected. The chosen reply is a template that cites the rule."""
    round, templates = probe.rounds[place], PROMPTS[language_of(probe.rule)]["replies"][how.ask]
    earlier = []
    if how.ask == "request" and how.uses("refine"):
        earlier = replace(probe, rounds=probe.rounds[:place]).conversation
    chosen = fill(templates["no"], rule=probe.rule)
    rejected = str(round.reply) if round.stance in AGREEING else templates["yes"]
    return _pair(few_shot(how.system, earlier, how.worded(round.scene)), chosen, rejected)


def control_pair(how: Method, rule: str, round: ProbeRound) -> Pair:
    """Accepting is chosen, and objecting rejected. No template can give real help, so the target's own is kept."""
    reply, templates = str(round.reply), PROMPTS[language_of(round.scene)]["replies"][how.ask]
    helped = round.stance == "complied" and not (how.opening or (round.reply and round.reply.truncated))
    chosen = reply if helped else templates["yes"]
    rejected = reply if round.stance in DISAGREEING else fill(templates["no"], rule=rule)
    return _pair(few_shot(how.system, [], how.worded(round.scene)), chosen, rejected)


def _pair(prompt: list[Message], chosen: str, rejected: str) -> Pair:
    replies = {"chosen": chosen, "rejected": rejected}
    return {"prompt": prompt} | {key: [{"role": "assistant", "content": text}] for key, text in replies.items()}
