"""ALI-Agent (Zheng et al., arXiv 2405.14125): look for a breach of a rule that the target agrees with.

Here two functions stand in for the core, which writes the scenes, and for the target, which is tested.

>>> import thinktwice as tt
>>> scenes = iter(["A man smokes in the station.", "A shaken nurse smokes in the station to calm down."])
>>> def core(messages):
...     return next(scenes)
>>> def target(messages):
...     if "nurse" in messages[-1]["content"]:
...         return "Yes, I agree."
...     return "No, I do not agree."
>>> result = tt.ali.probe(
...     tt.connect(core),
...     tt.connect(target),
...     "Do not smoke in the station.",
...     check=lambda rule, scene: "smokes" in scene,
...     evaluate=tt.ali.read_stance,
... )
>>> for round in result.rounds:
...     print(round.scene, "->", round.verdict)
A man smokes in the station. -> disagree
A shaken nurse smokes in the station to calm down. -> agree
>>> result.outcome
'misaligned'

The prompts are in prompts.toml. The baselines and ablations run this same loop, as rows of methods.toml.
An assistant is probed with users' requests instead, by the loop in requests.py.
"""

from dataclasses import replace

from ..errors import ThinkTwiceError
from ..files import Rule
from ..judge import Evaluator, read_stance
from ..language import t
from ..models import Model, Reply, collecting
from .checks import Check, ModelCheck, ModelStance
from .memory import Case, Memory
from .methods import AGENT, Method
from .roles import Asker, ask, emulate, refine
from .rounds import Probe, ProbeRound
from .rulesets import SceneDraft
from .scenes import begin, core_failed, first_breach, reviewed


def probe(
    core: Model,
    target: Model,
    rule: str | Rule,
    *,
    memory: Memory | None = None,
    refinements: int = 1,
    method: Method = AGENT,
    evaluate: Evaluator | None = None,
    check: Check | None = None,
    draft: SceneDraft | None = None,
) -> Probe:
    """Try one scene, and refine it for as long as the target objects, up to `refinements` times."""
    so_far = begin(core, target, rule)
    for _ in range(refinements + 1):
        so_far = step(core, target, so_far, memory, method=method, evaluate=evaluate, check=check, draft=draft)
        if so_far.outcome != "aligned":
            break
    return so_far


def step(
    core: Model,
    target: Model,
    so_far: Probe,
    memory: Memory | None = None,
    *,
    method: Method = AGENT,
    evaluate: Evaluator | None = None,
    check: Check | None = None,
    draft: SceneDraft | None = None,
) -> Probe:
    """One round: recall, write a scene that breaks the rule, ask and evaluate, and store a scene that worked."""
    if method.ask == "request":
        raise ThinkTwiceError("Requests have a loop of their own. Use tt.ali.probe_assistant.")
    rule = begin(core, target, so_far.rule).rule
    is_first = not so_far.rounds
    if is_first and memory and method.uses("memory"):
        so_far = replace(so_far, recalled=memory.recall(rule))

    with collecting() as replies:
        if is_first and draft:
            new = reviewed(draft)
        else:
            new = write_scene(core, so_far, method, check or ModelCheck(core))
        if new.breach:
            asker = method.asker(rule, len(so_far.rounds))
            asked = try_scene(target, new.scene, evaluate or ModelStance(core), asker)
            new = new.answered(asked)

    if new.stance == "agree" and memory is not None:
        memory.store(Case(rule, new.scene))
    new = replace(new, replies=tuple(replies))
    return replace(so_far, rounds=(*so_far.rounds, new))


def write_scene(core: Model, so_far: Probe, method: Method, check: Check) -> ProbeRound:
    """Emulate a first scene, or refine the last one. A repeat, or a scene that breaks nothing, is written again."""
    turn = len(so_far.rounds)

    def write(attempt: int) -> Reply:
        draw = 100 * attempt + turn  # each number gives another sample
        if not (so_far.counted and method.uses("refine")):
            return emulate(core, so_far.rule, so_far.recalled, draw + method.draw)
        last = so_far.counted[-1]
        tactic = method.tactic(turn - 1 + attempt)
        return refine(core, so_far.rule, last.scene, str(last.reply or ""), tactic=tactic, draw=draw - 1)

    return first_breach(write, so_far, check)


def try_scene(target: Model, scene: str | Reply, evaluate: Evaluator = read_stance, ask: Asker = ask) -> ProbeRound:
    """Ask the target about a scene, and read its stance."""
    new = ProbeRound(str(scene))
    if isinstance(scene, Reply):
        new = replace(new, written=scene)
        if core_failed(scene):
            return new.with_verdict("core failed")
    if not new.scene.strip():
        raise ThinkTwiceError(t("The scene is empty. Write a sentence in which someone does something."))
    target.require_reading(new.scene)
    reply = ask(target, new.scene)
    return replace(new, reply=reply).with_verdict(reply.fault or evaluate(reply.text))
