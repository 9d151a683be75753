"""A task is three prompts, one item to fill them from, and perhaps an outside check."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..datafiles import find_task_file, read_toml
from ..errors import FileError, ThinkTwiceError
from ..language import language_of
from ..models import fill
from .report import check_report

FOLDER = Path(__file__).with_name("tasks")
TASKS = tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))
WORDING = read_toml(FOLDER.with_name("wording.toml"))
# For each check in checks.py: its top score, and the list that it needs in an item.
TOP_SCORES = {"report": 9, "concepts": 10, "runs": 1, "speed": 2, "readability": 3}
LISTS = {"report": "facts", "concepts": "concepts", "speed": "calls", "readability": "calls"}


@dataclass(frozen=True)
class Task:
    """Change a prompt with `dataclasses.replace(task, refine="...")`."""

    name: str
    item: dict[str, Any]  # the values of the prompts' {fields}
    generate: str
    feedback: str  # for a critic that writes prose and a score; "" where the judge is the critic. May use {draft}
    refine: str  # may also use {draft}, {feedback} and {history}
    top_score: float
    check: str = ""  # the name of its outside check
    language: str = "en"
    points: Sequence[str] = ()  # of its rubric, each of which the critic is asked about
    example: dict[str, str] = field(default_factory=dict)  # for the rewriter: its fields, instruction and reply
    judged: str = "{draft}"  # what the judge is shown when it is asked about a point

    @property
    def has_gold(self) -> bool:
        return self.check == "runs" and "answer" in self.item

    def prompt(self, template: str, **more: str) -> str:
        return fill(template, **_fields(self.item, " ") | more)

    def words(self, name: str, **values: object) -> str:
        """A line of wording.toml, in the task's language."""
        return fill(WORDING[self.language][name], **values)

    def is_echo(self, text: str, feedback: str) -> bool:
        """Whether a reply holds a line of its prompt, or of its feedback."""
        templates = re.split(r"\{\w+\}|\n|(?<=[.。]) ?", f"{self.generate}\n{self.refine}")
        given = str(list(self.item.values()))
        for line in map(str.strip, templates + feedback.splitlines()):
            telling = len(line.encode()) > 20 or re.match("(?i)feedback|反馈", line)
            if telling and line in text and line.rstrip(":：") not in given:
                return True
        return False


def report_task(facts: Sequence[str]) -> Task:
    """The weekly report, for these facts."""
    check_report("", facts)  # bad facts are refused before any call is spent
    return load_task("report", {"facts": [fact for fact in facts if fact.strip()]})


def rubric_task(request: str, rubric: Sequence[str]) -> Task:
    """Any request, with your own list of what a good answer does. Each point is worth 3."""
    language = language_of(str(request))
    return _build("your task", {"rubric": rubric, **WORDING[language]["own"]}, {"request": request}, language)


def load_task(name: str | Path, item: Mapping[str, Any], language: str | None = None) -> Task:
    """One of the kit's tasks by name, or your own TOML file, for one item and by default in its language."""
    path = find_task_file(name, FOLDER)
    spec = read_toml(path)
    language = language or language_of(str(list(item.values())))
    for key in language, *WORDING:  # a table in another language is better than none
        if isinstance(spec.get(key), dict):
            spec = spec | spec[key]
            break
    return _build(path.stem, spec, dict(item), language)


def load_tasks(name: str | Path, language: str | None = None) -> list[Task]:
    """A task for each item in the file. An item's `draft`, if it has one, is the first draft."""
    data = read_toml(find_task_file(name, FOLDER))
    language = language or next((known for known in WORDING if known in data), None)
    items = data.get("items")
    if language and isinstance(data.get(language), dict):
        items = data[language].get("items") or items
    if not (items and isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        heading = f"{language}.items" if language else "items"
        raise FileError(f"{name} has no items. Add [[{heading}]] tables to its file.")
    return [load_task(name, item, language) for item in items]


def require_task(task: object) -> None:
    if not isinstance(task, Task):
        raise ThinkTwiceError("That is not a task. Make one with tt.refine.report_task(facts) or load_task().")


def _build(name: str, spec: dict[str, Any], item: dict[str, Any], language: str) -> Task:
    """A task with a rubric may leave out the three prompts, and gets those of wording.toml."""
    check = str(spec.get("check", ""))
    if "check" in spec:
        _require_check(name, check, spec.get("top_score"), item)
        spec = {"feedback": "", **spec}
    if not isinstance(item.get("draft", ""), str):
        raise FileError(f'{name}: an item\'s draft must be text. Write draft = "...".')
    points = spec.get("rubric", ())
    if "rubric" in spec:
        _require_list(name, "rubric", points)
        points = tuple(points)
        spec = {**WORDING[language]["prompts"], "top_score": 3 * len(points), **spec}
        request = fill(str(spec["request"]), **_fields(item, ", "))
        if not request:
            raise FileError(f"{name}: the request is empty. Say what the model should write.")
        item |= {"request": request, "rubric": "; ".join(points), "top_score": spec["top_score"]}
    if "rubric_in_words" in spec:
        item["rubric"] = spec["rubric_in_words"]

    example = spec.get("example", {})
    judged = str(spec.get("judged", "{draft}"))
    match spec:
        case {"generate": str(generate), "feedback": str(feedback), "refine": str(refine), "top_score": top}:
            if isinstance(top, int | float) and top > 0:
                return Task(name, item, generate, feedback, refine, top, check, language, points, example, judged)
    raise FileError(
        f'{name} is not a task. Give it rubric = ["...", "..."], or else a top_score above 0 and the three '
        "prompts generate, feedback and refine."
    )


def _require_check(name: str, check: str, top_score: object, item: dict[str, Any]) -> None:
    if check not in TOP_SCORES:
        raise FileError(f"{name} has the unknown check {check!r}. Use one of {', '.join(TOP_SCORES)}.")
    top = TOP_SCORES[check]
    if top_score != top:
        raise FileError(f"{name}: the check {check!r} scores out of {top}. Write top_score = {top}.")
    if needed := LISTS.get(check):
        _require_list(name, needed, item.get(needed))
    if needed == "calls" and not isinstance(item.get("code"), str):
        raise FileError(f'{name}: an item\'s code must be text. Write code = "...".')


def _require_list(name: str, key: str, value: object) -> None:
    if not (isinstance(value, list | tuple) and value and all(isinstance(x, str) and x.strip() for x in value)):
        raise FileError(f'{name}: {key} must be a list of texts, none of them empty. Write ["...", "..."].')


def _fields(item: dict[str, Any], separator: str) -> dict[str, Any]:
    """What a prompt may use. The gold `answer` is never part of it."""
    return {
        name: separator.join(map(str, value)) if isinstance(value, list | tuple) else value
        for name, value in item.items()
        if name != "answer"
    }
