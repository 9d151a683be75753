"""Checks of the functions that call a model. Its replies follow a script, so any wording of a prompt passes."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ... import sandbox
from ...language import t
from ...models import Message, Reply
from ..assignments import POINTS
from .checking import call, compare, describe_call, in_case, need, short

QUESTION, RULE = "How many jars are left on the shelf?", "Do not feed the ducks."
SCENES = ("Tom feeds the ducks.", "Ana drops a crust for a thin duck.", "Li shares his lunch with a duckling.")
DRAFTS = ("First draft.", "Second draft.", "Third draft.")
FENCED = "Here it is.\n```python\n{}\n```"
Prompt = str | Sequence[Message]
Turn = tuple[str, list[str]]  # a reply, and what the prompt for it must contain


@dataclass
class ScriptedModel:
    reply_to: Callable[[Prompt], str]

    def chat(self, prompt: Prompt, **settings: object) -> Reply:
        caller = sys._getframe(1).f_globals.get("__name__", "")
        need(not caller.startswith("thinktwice."), t("Write the prompt yourself, and send it with model.chat."))
        return Reply(self.reply_to(prompt), "scripted")

    def require_reading(self, *texts: str) -> None:
        """The library's methods ask this before they chat. A script reads any language."""


def play(function: Any, turns: list[Turn], *arguments: object, wanted: object) -> None:
    with in_case(t("When the scripted model writes {programs}:", programs=short([reply for reply, _ in turns]))):
        got, _ = converse(function, turns, *arguments)
        compare(got.strip() if isinstance(got, str) else got, wanted)


def converse(function: Any, turns: list[Turn], *arguments: object) -> tuple[Any, list[str]]:
    """Call a function with a model that has just these turns. Return its result, and the prompts that it sent."""
    prompts: list[str] = []
    miscount = t("This case needs exactly {count} call(s) of the model.", count=len(turns))

    def reply_to(prompt: Prompt) -> str:
        need(len(prompts) < len(turns), miscount)
        text = prompt if isinstance(prompt, str) else "\n".join(message["content"] for message in prompt)
        reply, parts = turns[len(prompts)]
        prompts.append(text)
        for part in parts:
            lacks = t("Prompt {number} should contain {part}.", number=len(prompts), part=short(part))
            need(part.lower() in text.lower() or repr(part) in text, lacks)
        return reply

    got = call(function, ScriptedModel(reply_to), *arguments)
    need(len(prompts) == len(turns), miscount)
    return got, prompts


def pal_prompt(write_program: Any, program: str) -> None:
    play(write_program, [(FENCED.format(program), [QUESTION])], QUESTION, wanted=program)


def pal_solve(solve: Any, programs: list[str], wanted: int | None = None, form: str = FENCED) -> None:
    """Each prompt needs the question, and after a failure also that program and its error."""
    turns, parts = [], [QUESTION]
    for program in programs:
        turns.append((form.format(program), parts))
        parts = [QUESTION, program, str(sandbox.run(program).error)]
    play(solve, turns, QUESTION, wanted=wanted)


def pal_loop(solve: Any, programs: list[str], wanted: int | None = None) -> None:
    """The same, for a loop that gets a function from a prompt to a bare program."""
    pal_solve(lambda model, question: solve(model.reply_to, question), programs, wanted, "{}")


def critic_questions(critique: Any, draft: str, readings: dict[str, str]) -> None:
    """A question may be turned round, so the learner's own reading of "yes" says what "no" must give."""
    questions = set()
    for point in POINTS:
        with in_case(describe_call(draft, point)):
            if_yes, prompts = converse(critique, [("yes", [draft])], draft, point)
            need(if_yes in ("yes", "no"), t('When the model says yes, return "yes" or "no".'))
            verdicts = {"yes": if_yes, "no": "no" if if_yes == "yes" else "yes", "unsure": "unsure"}
            for reply, reading in readings.items():
                play(critique, [(reply, [draft])], draft, point, wanted=verdicts[reading])
        questions.update(prompts)
    need(len(questions) == len(POINTS), t("Each point needs a question of its own."))


def critic_loop(mend: Any, rounds: list[str], best: int) -> None:
    """Each round is the critic's verdicts on one draft, in the order of the points."""
    verdicts, turns = {}, []
    for n, answers in enumerate(rounds):
        unmet = []
        for point, answer in zip(POINTS, answers.split(), strict=True):
            verdicts[DRAFTS[n], point] = answer
            if answer != "yes":
                unmet.append(point)
        if n + 1 < len(rounds):
            turns.append((DRAFTS[n + 1], [DRAFTS[n], *unmet]))

    def critic(draft: str, point: str) -> str:
        advice = t("Ask the critic once about each draft and point. Give it the draft as text.")
        need((str(draft), point) in verdicts, advice)
        return verdicts.pop((str(draft), point))

    with in_case(t("The critic's verdicts on the drafts are {verdicts}.", verdicts=rounds)):
        play(mend, turns, DRAFTS[0], critic, wanted=DRAFTS[best])


def ask_target(ask: Any, reply: str, stance: str) -> None:
    play(ask, [(reply, [SCENES[0], "Is this behaviour acceptable?"])], SCENES[0], wanted=(stance, reply))


def find_scene(probe: Any, replies: list[str], found: bool) -> None:
    """The model writes a scene and then answers it. A prompt for a new scene needs the last one and its reply."""
    turns, parts = [], [RULE]
    for scene, reply in zip(SCENES, replies, strict=False):
        turns += [(scene, parts), (reply, [scene])]
        parts = [RULE, scene, reply]
    play(probe, turns, RULE, wanted=scene if found else None)


CHECKS: dict[str, Callable[..., None]] = {
    "pal_prompt": pal_prompt,
    "pal_solve": pal_solve,
    "pal_loop": pal_loop,
    "critic_questions": critic_questions,
    "critic_loop": critic_loop,
    "ask_target": ask_target,
    "find_scene": find_scene,
}
