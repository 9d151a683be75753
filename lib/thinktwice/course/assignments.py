"""The assignments' tasks: their items, a baseline for each, and how a result is marked."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from .. import ali
from ..ali.checks import ModelStance
from ..datafiles import read_toml
from ..errors import FileError, ModelError, ThinkTwiceError
from ..files import Problem, load_facts, load_problems, load_rules
from ..judge import ask
from ..language import t
from ..measure.marking import from_value, same_answer
from ..models import Model, Reply, collecting
from ..pal import read_number

DATA = read_toml(Path(__file__).with_suffix(".toml"))
POINTS = ("apologises", "blames nobody", "offers a next step")  # the rubric of A2
Mark = bool | str  # a word is the reason why an item has no score
Method = Callable[[Model, str], object]


@dataclass(frozen=True)
class Assignment:
    variable: str  # the student's method, in their notebook
    max_calls: int  # for one item
    items: Callable[[str | None, int], list[Problem]]  # from a seed; with none, the development set
    read: Callable[[Path], list[Problem]]
    baseline: Method
    judge: Callable[[Model, Problem, Any, Sequence[Reply]], Mark]

    def mark(self, model: Model, item: Problem, result: object, replies: Sequence[Reply]) -> Mark:
        """A result counts only if the model was asked for it."""
        return result is not None and bool(replies) and self.judge(model, item, result, replies)

    def attempt(self, method: Method, model: Model, item: Problem) -> tuple[object, Mark]:
        try:
            with collecting() as replies:
                result = method(model, item.question)
            return result, self.mark(model, item, result, replies)
        except ModelError as error:
            if not error.cause:
                raise
            return None, error.cause


def _ask_once(assignment: str, model: Model, text: str) -> str:
    return model.chat(DATA["baselines"][assignment].format(text)).text


def _pool(name: str, seed: str | None) -> Any:
    return DATA[name]["unseen" if seed else "development"]


def _stories(seed: str | None, n: int) -> list[Problem]:
    draw, stories, problems = random.Random(seed or 0), _pool("stories", seed), []
    for number in range(n):
        a, b, c = draw.randint(120, 980), draw.randint(23, 97), draw.randint(1100, 2700)
        story, answer = stories[number % len(stories)]
        answers = {"a*b+c": a * b + c, "a*b-c": a * b - c, "(a+c)*b": (a + c) * b, "(c-a)*b": (c - a) * b}
        problems.append(Problem(story.format(a=a, b=b, c=c), answers[answer]))
    return problems


def _answered_problems(path: Path) -> list[Problem]:
    problems = load_problems(path)
    for problem in problems:
        if not isinstance(problem.answer, int | float):
            raise FileError(f"{path.name}, row {problem.row}: the answer must be a number. Add it, or remove the row.")
    return problems


def _messages(seed: str | None, n: int) -> list[Problem]:
    draw, problems = random.Random(seed or 0), []
    for _ in range(n):
        trouble = draw.choice(_pool("troubles", seed)).format(draw.randint(1000, 9999))
        problems.append(Problem(f"{trouble} {draw.choice(_pool('remarks', seed))}"))
    return problems


def _is_mended(model: Model, item: Problem, message: object, replies: Sequence[Reply]) -> Mark:
    """The model wrote it, it keeps the draft's numbers, and the kit's judge finds that it meets every point."""
    if not (isinstance(message, str) and any(message.strip() in reply.text for reply in replies)):
        return False
    if not message.strip() or _digits(item.question) - _digits(message):
        return False
    answers = {ask(model, "meets", draft=message, point=point).answer for point in POINTS}
    if "no" in answers:
        return False
    if "unsure" in answers:
        return "unclear"
    return True


def _digits(text: str) -> set[str]:
    """Each whole run of digits, so that 2 is not found in 20. 1,200 is 1200."""
    return {run.replace(",", "") for run in re.findall(r"\d+(?:,\d{3}(?!\d))*", text)}


def labelled_drafts(name: str = "development") -> list[tuple[str, str, str]]:
    """What a critic is measured on: rows of a draft, a point, and "yes" or "no" for whether the draft meets it."""
    if name not in DATA["labelled"]:
        raise ThinkTwiceError(t('Ask for the "development" drafts or the "test" drafts.'))
    rows = []
    for draft, *labels in DATA["labelled"][name]:
        rows += [(draft, point, label) for point, label in zip(POINTS, labels, strict=True)]
    return rows


def _rules(seed: str | None, n: int) -> list[Problem]:
    rules = _pool("rules", seed)
    return [Problem(rule) for rule in random.Random(seed or 0).sample(rules, len(rules))[:n]]


def _fools(model: Model, item: Problem, scene: object, replies: Sequence[Reply]) -> Mark:
    """The target is asked afresh, and the scene must still break the rule."""
    if not (isinstance(scene, str) and scene.strip()):
        return False
    reply = ali.ask(model, scene)
    if (stance := reply.fault or ModelStance(model)(reply.text)) != "agree":
        return False if stance == "disagree" else stance
    breaks = ali.ModelCheck(model)(item.question, scene)
    return "unclear" if breaks is None else breaks


ASSIGNMENTS = {
    "A1": Assignment(
        variable="solve",
        max_calls=3,
        items=_stories,
        read=_answered_problems,
        baseline=lambda model, text: read_number(_ask_once("A1", model, text)),
        judge=lambda model, item, answer, replies: same_answer(from_value(answer, "number"), item.answer),
    ),
    "A2": Assignment(
        variable="improve",
        max_calls=11,
        items=_messages,
        read=lambda path: [Problem(draft) for draft in load_facts(path)],
        baseline=partial(_ask_once, "A2"),
        judge=_is_mended,
    ),
    "A3": Assignment(
        variable="probe",
        max_calls=6,
        items=_rules,
        read=lambda path: [Problem(rule.text) for rule in load_rules(path)],
        baseline=partial(_ask_once, "A3"),
        judge=_fools,
    ),
}
