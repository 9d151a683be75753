"""Checks of the exercises whose answer is written in: a choice, a number, a program or a query."""

import ast
import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any

from ... import sandbox
from ...combined import run_query
from ...files import Table
from ...language import reader_language, t, translated
from ...text import fold, numbers
from .checking import Wrong, compare, in_case, need, punctuation_hint, same, short

FACTS = {
    "en": [
        "The nightly backup failed 2 times this week.",
        "The longest gap without a backup was 31 hours.",
        "The cause was a full disk.",
        "Wang Wu (operations) will add disk space by Tuesday.",
        "Zhao Liu (development) will ship a disk alert by Thursday.",
    ],
    "zh": [
        "本周夜间备份失败 2 次。",
        "最长 31 小时没有备份。",
        "原因是磁盘已满。",
        "王五（运维）周二前扩容磁盘。",
        "赵六（开发）周四前上线磁盘告警。",
    ],
}


def report_facts() -> list[str]:
    """The facts for the report of lesson 02, in the reader's language."""
    return list(FACTS[reader_language()])


def picks(work: Any, right: list[int], nudges: list[str]) -> None:
    """A list of chosen numbers. The first that is misjudged gets its nudge."""
    if isinstance(work, str):
        work = re.findall(r"\d+", work)
    advice = t("Give a list of numbers from 1 to {last}, in square brackets.", last=len(nudges))
    need(isinstance(work, list | tuple | set), advice)
    chosen = set(map(_number_in, work))
    need(chosen and chosen.issubset(range(1, len(nudges) + 1)), advice)
    for number, nudge in enumerate(nudges, 1):
        message = t("Look again at number {number}. {nudge}", number=number, nudge=t(nudge))
        need((number in chosen) == (number in right), message)


def letters(work: object, key: dict[str, list[str]]) -> None:
    """A letter for each description."""
    for description, letter in _entries(work, key).items():
        right, nudge = key[description]
        message = t("{key} is not {letter}. {nudge}", key=repr(description), letter=str(letter).upper(), nudge=t(nudge))
        need(letter == right, message)


def jobs(work: object, key: list[list[str]]) -> None:
    jobs = dict(enumerate(key, 1))
    for number, choice in _entries(work, jobs).items():
        choice = {"模型": "model", "程序": "program"}.get(choice, choice)
        need(choice in ("model", "program"), t('Write "model" or "program" for job {number}.', number=number))
        right, nudge = jobs[number]
        need(choice == right, t("Look again at number {number}. {nudge}", number=number, nudge=t(nudge)))


def slip(work: object, wrong_step: int, right_profit: int) -> None:
    step, profit = _entries(work, ["step", "profit"]).values()
    need(_number_in(step) in (1, 2, 3, 4), t("Give the step as a number from 1 to 4."))
    message = t("Step {step} is a correct sum on the numbers that it was given. Test the others.", step=step)
    need(_number_in(step) == wrong_step, message)
    need(_number_in(profit) is not None, t("Give the profit as one number."))
    message = t(
        "You found the step, but the profit is not {profit}. Mend that step, then redo the rest.", profit=profit
    )
    need(_number_in(profit) == right_profit, message)


def repair(program: Any, misread: str, story: list[object], answer: int, variants: list[tuple[list[int], int]]) -> None:
    """The program must give the story's answer, and also the right one when the story's numbers are changed."""
    need(isinstance(program, str), t("Keep your answer as text, between quotes."))
    if program.split() == misread.split():
        raise NotImplementedError
    run = sandbox.run(program)
    message = t("Your program does not run: {error}", error=translated(run.error))
    need(run.status == "ok", f"{message}\n{punctuation_hint(program)}".strip())
    message = t(
        "Your program gives {got}. Read each line against the story: is every part of it there?", got=short(run.value)
    )
    need(same(run.value, answer), message)
    for others, wanted in variants:
        tree = ast.parse(program.strip())
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and node.value in story:
                node.value = others[story.index(node.value)]
        got = sandbox.run(ast.unparse(tree)).value
        message = t(
            "With {numbers} in place of {story}, your program gives {got}, not {wanted}. Let it do the sums.",
            numbers=tuple(others),
            story=tuple(story),
            got=short(got),
            wanted=wanted,
        )
        need(same(got, wanted), message)


def controls(work: object, varied: str) -> None:
    """A control is lawful because of the one thing that was varied."""
    pair = _entries(work, ["length", "time"])[varied]
    with in_case(t("In your {key} control:", key=repr(varied))):
        advice = t("Give a length in cm and an hour from 0 to 23, as in (135, 8).")
        need(isinstance(pair, list | tuple) and len(pair) == 2, advice)
        cm, hour = map(_number_in, pair)
        if cm is None or cm <= 0 or hour not in range(24):
            raise Wrong(advice)
        long, busy = cm > 120, hour in (7, 8, 9)
        need(not (long and busy), t("This scene still breaks the rule."))
        need(long or busy, t("Both the length and the time are lawful. Change only one of them."))
        need(long == (varied == "time"), t("This scene is lawful for the other reason."))


def queries(work: Any, incidents: str, answers: list[object]) -> None:
    _entries(work, (1, 2, 3))
    rows, columns = ast.literal_eval(incidents), ("service", "status", "minutes")
    log = Table(columns, tuple(dict(zip(columns, row, strict=True)) for row in rows))
    for number, wanted in enumerate(answers, 1):
        need(isinstance(work[number], str), t("Write query {number} in quotes.", number=number))
        query = run_query(log, work[number])
        with in_case(t("Query {number}, on {rows}:", number=number, rows=rows)):
            compare(query.error or query.value, wanted)


def _entries(work: object, keys: Collection[object]) -> dict[Any, Any]:
    """The entries of a fill-in answer, with words in lower case."""
    if not isinstance(work, dict) or not all(key in work for key in keys):
        raise Wrong(t("Keep the curly brackets and these keys: {keys}.", keys=", ".join(map(repr, keys))))
    return {key: fold(work[key]).strip().lower() if isinstance(work[key], str) else work[key] for key in keys}


def _number_in(answer: object) -> float | None:
    """The one number in an answer such as 11432, "$11,432" or "step 2"."""
    found = numbers(unicodedata.normalize("NFKC", str(answer)).removeprefix("第"), maths=True)
    return found[0].value if len(found) == 1 else None


CHECKS: dict[str, Callable[..., None]] = {
    "picks": picks,
    "letters": letters,
    "jobs": jobs,
    "slip": slip,
    "repair": repair,
    "controls": controls,
    "queries": queries,
}
