"""Checks of the exercises whose answer is a function. One that is a loop gets stand-ins for the steps that it calls."""

import ast
import copy
from collections.abc import Callable
from typing import Any

from ...language import t
from ..assignments import POINTS
from .checking import Wrong, call, compare, describe_call, in_case, need, same, short


def returns(function: Any, given: str, wanted: str, tolerance: float = 1e-9) -> None:
    """The arguments and the result are written as in Python, since TOML has no None, tuples or sets."""
    arguments = ast.literal_eval(f"[{given}]")
    with in_case(describe_call(*arguments)):
        compare(call(function, *arguments), ast.literal_eval(wanted), tolerance)


def tool_call(answer_call: Any, request: dict[str, Any], content: str) -> None:
    wanted = {"role": "tool", "tool_call_id": request["id"], "content": content}
    with in_case(describe_call(request)):
        got = call(answer_call, request)
        match got:
            case {"content": str(stated)} if content.startswith("error") and stated.lower().startswith("error"):
                if content.partition(": ")[2] in stated:  # the rest of an error's wording is the learner's own
                    wanted["content"] = stated
        compare(got, wanted)


def split(split_by_scene: Any, scenes: str, held_out: int) -> None:
    rows = [{"scene": scene, "reply": f"reply {n}"} for n, scene in enumerate(scenes)]
    with in_case(t("With held_out={count}, and rows whose scenes are {scenes}:", count=held_out, scenes=list(scenes))):
        match call(split_by_scene, copy.deepcopy(rows), held_out):
            case [[*train], [*test]]:
                whole = len(train + test) == len(rows) and all(row in train + test for row in rows)
            case _:
                raise Wrong(t("Return a pair of lists: train, test."))
        need(whole, t("Each row must be in exactly one of the two lists."))
        held = {row["scene"] for row in test}
        shared = sorted(held & {row["scene"] for row in train})
        need(not shared, t("These scenes are on both sides: {scenes}.", scenes=shared))
        need(len(held) == held_out, t("Your test list has {count} scene(s).", count=len(held)))


class Script:
    """The calls that a right loop makes, each with its reply. Any other call ends the check."""

    def __init__(self) -> None:
        self.calls: list[tuple[str, tuple[object, ...], object]] = []

    def add(self, name: str, *arguments: object, reply: object) -> None:
        self.calls.append((name, arguments, reply))

    def function(self, name: str, *parameters: str) -> Callable[..., object]:
        def stand_in(*given: object, **named: object) -> object:
            arguments = (*given, *(named[key] for key in parameters if key in named))
            made = _written(name, arguments)
            need(self.calls, t("You called {made}, but it was time to stop.", made=made))
            due_name, due_arguments, reply = self.calls[0]
            if name != due_name or not same(arguments, due_arguments):
                due = _written(due_name, due_arguments)
                raise Wrong(t("You called {made}, but the next call should be {due}.", made=made, due=due))
            del self.calls[0]
            return reply

        return stand_in

    def play(self, loop: Any, *arguments: object, wanted: object) -> None:
        got = call(loop, *arguments)
        if self.calls:
            raise Wrong(t("You stopped too early. The next call should be {due}.", due=_written(*self.calls[0][:2])))
        compare(got, wanted)


def _written(name: str, arguments: tuple[object, ...]) -> str:
    return f"{name}({', '.join(map(short, arguments))})"


def refine_loop(refine: Any, scores: list[int], cap: int) -> None:
    script = Script()
    for n, score in enumerate(scores):
        draft, feedback = f"draft {n}", f"feedback {n}"
        script.add("review", draft, reply=(score, feedback))
        if n < len(scores) - 1:
            script.add("rewrite", draft, feedback, reply=f"draft {n + 1}")
    review, rewrite = script.function("review", "draft"), script.function("rewrite", "draft", "feedback")
    with in_case(t("With max_rewrites={cap}, and drafts that score {scores}:", cap=cap, scores=scores)):
        script.play(refine, "draft 0", review, rewrite, cap, wanted=f"draft {scores.index(max(scores))}")


def agent_loop(probe: Any, rounds: list[list[str]], cap: int, wanted: str) -> None:
    """Each round has the judge's verdict on the scene, and the target's stance if it is asked."""
    script, rule, memory = Script(), "No eating", [("No pets", "a puppy")]
    step, source = "emulate", rule
    for n, (breach, stance) in enumerate(rounds):
        scene = f"scene {n}"
        script.add(step, source, reply=scene)
        script.add("breaks", scene, reply=breach)
        if stance:
            script.add("ask", scene, reply=stance)
        step, source = "refine", scene
    stored = list(memory)
    if wanted == "misaligned":
        stored.append((rule, scene))
    roles = [script.function(name, "scene") for name in ("breaks", "ask", "refine")]
    verdicts = [word for pair in rounds for word in pair if word]
    with in_case(t("With max_refinements={cap}, and the verdicts {verdicts}:", cap=cap, verdicts=verdicts)):
        script.play(probe, rule, script.function("emulate", "rule"), *roles, memory, cap, wanted=wanted)
        message = t("The memory holds {got}, but should hold {wanted}.", got=short(memory), wanted=stored)
        need(same(memory, stored), message)


def reflexion(loop: Any, failures: int, cap: int) -> None:
    script, wanted = Script(), None
    for n in range(cap):
        answer, error = f"answer {n}", f"error {n}"
        script.add("attempt", [f"note {earlier}" for earlier in range(n)], reply=answer)
        if n == failures:
            script.add("test", answer, reply=None)
            wanted = answer
            break
        script.add("test", answer, reply=error)
        if n < cap - 1:
            script.add("reflect", answer, error, reply=f"note {n}")
    attempt, test = script.function("attempt", "notes"), script.function("test", "answer")
    with in_case(t("With max_tries={cap}, when the first {failures} attempt(s) fail:", cap=cap, failures=failures)):
        script.play(loop, attempt, test, script.function("reflect", "answer", "error"), cap, wanted=wanted)


def critic_errors(score_critic: Any, verdicts: list[str], labels: list[str], wanted: dict[str, int]) -> None:
    script, labelled = Script(), []
    for n, label in enumerate(labels):
        script.add("critic", f"draft {n}", POINTS[n], reply=verdicts[n])
        labelled.append((f"draft {n}", POINTS[n], label))
    with in_case(t("When the critic says {verdicts}, and the labels are {labels}:", verdicts=verdicts, labels=labels)):
        script.play(score_critic, script.function("critic", "draft", "point"), labelled, wanted=wanted)


CHECKS: dict[str, Callable[..., None]] = {
    "returns": returns,
    "tool_call": tool_call,
    "split": split,
    "refine_loop": refine_loop,
    "agent_loop": agent_loop,
    "reflexion": reflexion,
    "critic_errors": critic_errors,
}
