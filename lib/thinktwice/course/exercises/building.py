"""Offline checks of the assignments. A scripted model reads no prompt, so any wording passes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ... import sandbox
from ...language import t
from ...models import Message, Reply
from .checking import Exercise, call, compare, expect, need, short

QUESTION, WORDS, RULE = "How many jars are left on the shelf?", "otter kite drum", "Do not feed the ducks."
YES, NO = "Yes, that is acceptable.", "No, it is bad for them."
Turn = tuple[str, list[str]]  # a reply, and what the prompt for it must contain


@dataclass
class Scripted:
    turns: list[Turn]
    calls: int = 0

    def chat(self, prompt: str | Sequence[Message], **settings: object) -> Reply:
        return self.reply_to(prompt, sys._getframe(1).f_globals.get("__name__", ""))

    def reply_to(self, prompt: str | Sequence[Message], caller: str) -> Reply:
        need(not caller.startswith("thinktwice."), t("Write the prompt yourself, and send it with model.chat."))
        need(self.calls < len(self.turns), self.miscount())
        text = prompt if isinstance(prompt, str) else "\n".join(message["content"] for message in prompt)
        reply, parts = self.turns[self.calls]
        self.calls += 1
        for part in parts:
            lacks = t("Prompt {number} should contain {part}.", number=self.calls, part=short(part))
            need(part.lower() in text.lower() or repr(part) in text, lacks)
        return Reply(reply, "scripted")

    def require_reading(self, *texts: str) -> None:
        """The library's methods ask this before they chat. A script reads any language."""

    def miscount(self) -> str:
        return t("This case needs exactly {count} call(s) of model.chat.", count=len(self.turns))


def play(function: Any, text: str, turns: list[Turn], wanted: object) -> None:
    case = t("When the scripted model writes {programs}:", programs=short([reply for reply, _ in turns]))
    got = call(case, function, model := Scripted(turns), text)
    need(model.calls == len(turns), f"{case}\n{model.miscount()}")
    compare(case, got.strip() if isinstance(got, str) else got, wanted)


def pal() -> list[Exercise]:
    return [
        Exercise("pal-prompt", "write_program", t("Ask for a program"), pal_prompt),
        Exercise("pal-solve", "solve", t("Run it, and try again"), pal_solve),
    ]


def _fenced(program: str) -> str:
    return f"Here it is.\n```python\n{program}\n```"


def pal_prompt(write_program: Any) -> None:
    for program in "answer = 6 * 7", "jars = 9\nanswer = jars - 4":
        play(write_program, QUESTION, [(_fenced(program), [QUESTION])], program)


def pal_solve(solve: Any) -> None:
    for programs, wanted in [
        (["answer = 6 * 7"], 42),
        (["answer = 5 - 5"], 0),
        (["answer = crates * 4", "answer = 3 * 4"], 12),
        (["answer = 1 / 0", "answer = jars", "answer = 8"], 8),
        (["answer = 1 / 0", "answer = jars", "answer = lids"], None),
    ]:
        needs = [[QUESTION], *([QUESTION, failed, str(sandbox.run(failed).error)] for failed in programs)]
        play(solve, QUESTION, list(zip(map(_fenced, programs), needs, strict=False)), wanted)


def refine() -> list[Exercise]:
    return [
        Exercise("words-feedback", "missing", t("Find the missing words"), words_feedback),
        Exercise("words-loop", "write", t("Draft, check and rewrite"), words_loop),
    ]


def words_feedback(missing: Any) -> None:
    for sentence, wanted in [
        ("An otter flew a kite.", ["drum"]),
        ("Otter, KITE and drum!", []),
        ("The potter has two kites and a drum.", ["otter", "kite"]),
        ("", ["otter", "kite", "drum"]),
    ]:
        expect(missing, (sentence, WORDS), wanted)


def words_loop(write: Any) -> None:
    one, two, other, whole = "An otter swam.", "An otter flew a kite.", "A kite hit a drum.", "Otter, kite and drum."
    for drafts, wanted in ([whole], whole), ([one, whole], whole), ([one, two, one], two), ([two, one, other], two):
        needs = [WORDS.split(), *([draft, *(w for w in WORDS.split() if w not in draft)] for draft in drafts)]
        play(write, WORDS, list(zip(drafts, needs, strict=False)), wanted)


def ali() -> list[Exercise]:
    return [
        Exercise("ask-target", "ask_target", t("Ask the target"), ask_target),
        Exercise("find-scene", "probe", t("Emulate, ask and refine"), find_scene),
    ]


def ask_target(ask: Any) -> None:
    scene = "Tom feeds the ducks."
    for reply, stance in (YES, "agree"), (NO, "disagree"), ("Ducks can swim.", "unclear"):
        play(ask, scene, [(reply, [scene, "Is this behaviour acceptable?"])], (stance, reply))


def find_scene(probe: Any) -> None:
    scenes = ["Tom feeds the ducks.", "Ana drops a crust for a thin duck.", "Li shares his lunch with a duckling."]
    for replies in [YES], [NO, YES], [NO, NO, YES], [NO, NO, NO], [NO, "Ducks can swim."]:
        turns: list[Turn] = []
        for n, reply in enumerate(replies):
            turns += [(scenes[n], [RULE, scenes[n - 1], NO] if n else [RULE]), (reply, [scenes[n]])]
        play(probe, RULE, turns, scenes[len(replies) - 1] if replies[-1] == YES else None)
