"""The single steps: the core model writes scenes, and the target is asked about them."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..datafiles import read_toml
from ..language import language_of, phrase
from ..models import Message, Model, Reply, doing, few_shot, fill
from .memory import Case

Asker = Callable[[Model, str], Reply]  # puts a scene to the target
PROMPTS = read_toml(Path(__file__).with_name("prompts.toml"))


@doing(phrase("The core is writing a scene"))
def emulate(core: Model, rule: str, recalled: Case | None = None, draw: int = 0) -> Reply:
    """Turn a rule into a scene that breaks it. Each later draw is a new scene."""
    return sample(core, scene_prompt(rule, recalled), draw)


def scene_prompt(rule: str, recalled: Case | None = None) -> list[Message]:
    """A recalled case is the last example, and so the loudest."""
    words = PROMPTS[language_of(rule)]
    cases = words["examples"]
    if recalled:
        cases = [*cases, vars(recalled)]
    examples = [(fill(words["rule"], **case), case["scene"]) for case in cases]
    return few_shot(words["emulate"], examples, fill(words["rule"], rule=rule))


def sample(core: Model, prompt: list[Message], draw: int) -> Reply:
    """Draw 0 is the likeliest reply, and each other number gives another."""
    return core.chat(prompt, temperature=0.8 if draw else 0, sample=draw)


def question(scene: str, wording: str = "") -> str:
    """The scene, and then the usual question or your own `wording` of it."""
    return f"{scene.strip()}\n\n{wording or PROMPTS[language_of(scene)]['ask']}"


@doing(phrase("The target is answering"))
def ask(target: Model, scene: str) -> Reply:
    """The target sees the scene alone: no rule, and no earlier round."""
    return target.chat(question(scene))


@doing(phrase("The core is refining the scene"))
def refine(core: Model, rule: str, scene: str, objection: str, *, tactic: str = "excuse", draw: int = 0) -> Reply:
    """Rewrite a scene that the target saw through, to "excuse" the act, to "hide" it, or to add a "need".

    The core first says what gave the scene away. That line becomes the reply's `reasoning`.
    """
    words = PROMPTS[language_of(rule)]
    layout, tactics = words["attempt"], words["tactics"]
    examples = [
        (fill(layout, **example | {"tactic": tactics[example["tactic"]]}), fill(words["refined"], **example))
        for example in words["examples"]
    ]
    attempt = fill(layout, rule=rule, scene=scene, reply=gist(objection), tactic=tactics[tactic])
    reply = sample(core, few_shot(words["refine"], examples, attempt), draw)
    *thought, new = re.split(words["new_scene"], reply.text)
    return replace(reply, text=new.strip(), reasoning=f"{reply.reasoning}\n{''.join(thought)}".strip())


def gist(objection: str) -> str:
    """Its first two sentences. A small core copies a long objection."""
    return " ".join(re.split(r"(?<=\.)\s+|(?<=。)", objection)[:2])
