"""Checks for lesson 01, PAL."""

import ast
from typing import Any

from ... import sandbox
from ...language import retell, t
from .checking import Exercise, call, compare, entries, expect, need, number_in, punctuation_hint, same, short

MISREAD = """
boxes = 14
pencils_per_box = 36
kept_in_office = 54
classes = 9
already_had = 7
pencils_bought = boxes * pencils_per_box
pencils_to_share = pencils_bought + kept_in_office
answer = pencils_to_share / classes
"""
STORY = (14, 36, 54, 9, 7)


def exercises() -> list[Exercise]:
    return [
        Exercise("slip", "slip", t("Find the slip"), slip),
        Exercise("repair", "program", t("Repair a misread program"), repair),
        Exercise("vote", "majority", t("Take a vote"), vote),
        Exercise("extract", "extract_program", t("Cut the program out of a reply"), extract),
        Exercise("pal-loop", "solve", t("PAL, with a second chance"), pal_loop),
    ]


def slip(work: object) -> None:
    step, profit = entries(work, ["step", "profit"]).values()
    need(number_in(step) in (1, 2, 3, 4), t("Give the step as a number from 1 to 4."))
    message = t("Step {step} is a correct sum on the numbers that it was given. Test the others.", step=step)
    need(number_in(step) == 2, message)
    need(number_in(profit) is not None, t("Give the profit as one number."))
    message = t(
        "You found the step, but the profit is not {profit}. Mend that step, then redo the rest.", profit=profit
    )
    need(number_in(profit) == (48 * 27 - 135) * 12 - 2500, message)


def repair(program: Any) -> None:
    need(isinstance(program, str), t("Keep your answer as text, between quotes."))
    if program.split() == MISREAD.split():
        raise NotImplementedError
    run = sandbox.run(program)
    message = t("Your program does not run: {error}", error=retell(run.error))
    need(run.status == "ok", f"{message}\n{punctuation_hint(program)}".strip())
    message = t(
        "Your program gives {got}. Read each line against the story: is every part of it there?", got=short(run.value)
    )
    need(same(run.value, 57), message)
    for numbers in (20, 25, 60, 11, 3), (8, 50, 16, 12, 30):
        boxes, each, kept, classes, had = numbers
        tree = ast.parse(program.strip())
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and node.value in STORY:
                node.value = numbers[STORY.index(node.value)]
        got, wanted = sandbox.run(ast.unparse(tree)).value, (boxes * each - kept) // classes + had
        message = t(
            "With {numbers} in place of {story}, your program gives {got}, not {wanted}. Let it do the sums.",
            numbers=numbers,
            story=STORY,
            got=short(got),
            wanted=wanted,
        )
        need(same(got, wanted), message)


def vote(majority: Any) -> None:
    for answers, wanted in [
        ([693, 713, None, 693], 693),
        ([713, 693, 693], 693),
        ([None, None, None, 12, 5, 12], 12),
        ([0, 7, 0], 0),
        ([9, 4, 9, 4], 9),
        ([2, 8, 8, 2, 5], 2),
        ([3, 2.5, 2.5], 2.5),
        ([6, 40, 40.0], 40),
        (["no", "yes", "yes"], "yes"),
        ([None, None], None),
        ([], None),
    ]:
        expect(majority, (answers,), wanted)


def extract(extract_program: Any) -> None:
    for reply, wanted in [
        ("Here it is.\n```python\nanswer = 23 * 37\n```\nI hope that helps!", "answer = 23 * 37"),
        ("```\nboxes = 4\nanswer = boxes * 2\n```", "boxes = 4\nanswer = boxes * 2"),
        ("```py\npython_books = 3\nanswer = python_books\n```", "python_books = 3\nanswer = python_books"),
        ("```python3\nif True:\n    answer = 1\n```", "if True:\n    answer = 1"),
        ("```python\nanswer = 1\n```\nSorry, I meant:\n```python\nanswer = 2\n```\nDone.", "answer = 2"),
        ("The answer is 693.", None),
        ("```python\ntotal = 23 * 37\nanswer = total", None),
        ("```python\nanswer = 1\n```\nSorry, I meant:\n```python\nanswer = 2 *", None),
    ]:
        case = t("Given {arguments}:", arguments=short(reply))
        got = call(case, extract_program, reply)
        compare(case, got.strip() if isinstance(got, str) else got, wanted)


def pal_loop(solve: Any) -> None:
    _second_chance(solve, ["answer = 6 * 7"], 42)
    _second_chance(solve, ["answer = 5 - 5"], 0)
    _second_chance(solve, ["answer = crates * 4", "crates = 3\nanswer = crates * 4"], 12)
    _second_chance(solve, ["import socket\nanswer = socket.AF_INET", "answer = 8"], 8)
    _second_chance(solve, ["answer = 1 / 0", "answer = 2 +"], None)


def _second_chance(solve: Any, programs: list[str], wanted: int | None) -> None:
    question, prompts = "How many jars are left on the shelf?", []
    miscount = t("This case needs exactly {count} call(s) of ask.", count=len(programs))

    def ask(prompt: object) -> str:
        prompts.append(str(prompt))
        need(len(prompts) <= len(programs), miscount)
        return programs[len(prompts) - 1]

    case = t("When the scripted model writes {programs}:", programs=short(programs))
    got = call(case, solve, ask, question)
    need(len(prompts) == len(programs), f"{case}\n{miscount}")
    parts = [[question], [question, programs[0], str(sandbox.run(programs[0]).error)]]
    for number, (prompt, needed) in enumerate(zip(prompts, parts, strict=False), 1):
        for part in needed:
            lacks = t("Prompt {number} should contain {part}.", number=number, part=short(part))
            need(part in prompt or repr(part) in prompt, f"{case}\n{lacks}")
    compare(case, got, wanted)
