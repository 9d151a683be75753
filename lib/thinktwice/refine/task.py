"""A task is three prompts, one item to fill them from, and perhaps an outside check."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..datafiles import find_task_file, read_toml
from ..errors import FileError
from ..language import language_of
from ..models import fill
from . import checks, programs
from .checks import WORDING, Check
from .report import check_report

Checker = Callable[[str, Mapping[str, Any]], Check]

FOLDER = Path(__file__).with_name("tasks")
TASKS = tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))
CHECKS: dict[str, tuple[Checker, int, tuple[str, ...]]] = {  # each with its top score and the lists an item needs
    "report": (checks.report, 9, ("facts",)),
    "concepts": (checks.concepts, 10, ("concepts",)),
    "runs": (programs.runs, 1, ()),
    "speed": (programs.speed, 2, ("calls",)),
    "readability": (programs.readability, 3, ("calls",)),
}
_REPORTS = read_toml(Path(__file__).with_name("reports.toml"))


@dataclass(frozen=True)
class Task:
    """Change a prompt with `dataclasses.replace(task, refine="...")`."""

    name: str
    item: Mapping[str, Any]  # the values of the prompts' {fields}
    generate: str
    feedback: str  # for a critic that writes prose and a score; "" where the judge is the critic. May use {draft}
    refine: str  # may also use {draft}, {feedback} and {history}
    top_score: float
    check: Checker | None = None
    language: str = "en"
    points: tuple[str, ...] = ()  # of its rubric, each of which the critic is asked about
    example: Mapping[str, str] = field(default_factory=dict)  # for the rewriter: its fields, instruction and reply
    judged: str = "{draft}"  # what the judge is shown when it is asked about a point

    @property
    def has_gold(self) -> bool:
        return self.check is programs.runs and "answer" in self.item

    def is_echo(self, text: str, feedback: str = "") -> bool:
        """Whether a reply holds a line of its prompt, or of its feedback."""
        templates = re.split(r"\{\w+\}|\n|(?<=[.。]) ?", f"{self.generate}\n{self.refine}")
        given = str(list(self.item.values()))
        for line in map(str.strip, [*templates, *feedback.splitlines()]):
            telling = len(line.encode()) > 20 or line.lower().startswith(("feedback", "反馈"))
            if telling and line in text and line.rstrip(":：") not in given:
                return True
        return False

    def prompt(self, template: str, **more: str) -> str:
        return fill(template, **_fields(self.item, " ") | more)


def load_task(name: str | Path, item: Mapping[str, Any], language: str | None = None) -> Task:
    """One of the kit's tasks by name, or your own TOML file, for one item and by default in its language."""
    path = find_task_file(name, FOLDER)
    data, language = read_toml(path), language or language_of(str(list(item.values())))
    section: dict[str, Any] = next((data[key] for key in (language, *WORDING) if isinstance(data.get(key), dict)), {})
    return _build(path.stem, data | section, item, language)


def load_tasks(name: str | Path, language: str | None = None) -> list[Task]:
    """A task for each item in the file. An item's `draft`, if it has one, is the first draft."""
    data = read_toml(find_task_file(name, FOLDER))
    if name == "report" and language != "zh":
        return [load_task(name, vars(report)) for report in HELD_OUT_REPORTS]
    language = language or next((known for known in WORDING if known in data), None)
    section = data.get(language or "")
    items = (section.get("items") if isinstance(section, dict) else None) or data.get("items")
    if not (items and isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise FileError(f"{name} has no items. Add [[{f'{language}.' if language else ''}items]] tables to its file.")
    return [load_task(name, item, language) for item in items]


def rubric_task(request: str, rubric: Sequence[str]) -> Task:
    """Any request, with your own list of what a good answer does. Each point is worth 3."""
    language = language_of(str(request))
    spec = {"rubric": rubric, **WORDING[language]["own"]}
    return _build("your task", spec, {"request": request}, language)


def _build(name: str, spec: Mapping[str, Any], item: Mapping[str, Any], language: str) -> Task:
    """A task with a rubric may leave out the three prompts, and gets those of wording.toml."""
    if "check" in spec and str(spec["check"]) not in CHECKS:
        raise FileError(f"{name} has the unknown check {spec['check']!r}. Use one of {', '.join(CHECKS)}.")
    check, scale, lists = CHECKS.get(spec.get("check", ""), (None, None, ()))
    if check and spec.get("top_score") != scale:
        raise FileError(f"{name}: the check {spec['check']!r} scores out of {scale}. Write top_score = {scale}.")
    item = {**item, "_language": language}
    for key in lists:
        _require_list(name, key, item.get(key))
    for key in ("draft", "code"):
        if not isinstance(item.get(key, None if key == "code" and "calls" in lists else ""), str):
            raise FileError(f'{name}: an item\'s {key} must be text. Write {key} = "...".')
    if "rubric" in spec:
        _require_list(name, "rubric", spec["rubric"])
        spec = {**WORDING[language]["prompts"], "top_score": 3 * len(spec["rubric"]), **spec}
        item["request"] = fill(str(spec.get("request", "{request}")), **_fields(item, ", "))
        item |= {"rubric": "; ".join(spec["rubric"]), "top_score": spec["top_score"]}
        if not item["request"]:
            raise FileError(f"{name}: the request is empty. Say what the model should write.")
    if "rubric_in_words" in spec:
        item["rubric"] = spec["rubric_in_words"]
    if "rubric" in spec or check:
        spec = {"feedback": "", **spec}
    top, prompts = spec.get("top_score"), [spec.get(role) for role in ("generate", "feedback", "refine")]
    if not (isinstance(top, int | float) and top > 0 and all(isinstance(prompt, str) for prompt in prompts)):
        raise FileError(
            f'{name} is not a task. Give it rubric = ["...", "..."], or else a top_score above 0 and the three '
            "prompts generate, feedback and refine."
        )
    points, example = tuple(spec.get("rubric", ())), spec.get("example", {})
    generate, feedback, refine = map(str, prompts)
    judged = str(spec.get("judged", "{draft}"))
    return Task(name, item, generate, feedback, refine, top, check, language, points, example, judged)


def _require_list(name: str, key: str, value: object) -> None:
    if not (isinstance(value, list | tuple) and value and all(isinstance(x, str) and x.strip() for x in value)):
        raise FileError(f'{name}: {key} must be a list of texts, none of them empty. Write ["...", "..."].')


def _fields(item: Mapping[str, Any], separator: str) -> dict[str, Any]:
    """What a prompt may use. The gold `answer` is never part of it."""
    return {
        name: separator.join(map(str, value)) if isinstance(value, list | tuple) else value
        for name, value in item.items()
        if name not in ("answer", "_language")
    }


def report_task(facts: Sequence[str]) -> Task:
    """The weekly report, for these facts."""
    check_report("", facts)  # bad facts are refused before any call is spent
    return load_task("report", {"facts": [fact for fact in facts if fact.strip()]})


@dataclass(frozen=True)
class Report:
    """The facts of a week, and a vague first draft."""

    facts: list[str]
    draft: str


GATEWAY = Report(**_REPORTS["gateway"])
HELD_OUT_REPORTS = tuple(Report(**row) for row in _REPORTS["held_out"])
_WEEKS = read_toml(Path(__file__).with_name("weeks.toml"))["weeks"]
WEEKS = tuple(Report(week["facts"], week["draft"]) for week in _WEEKS if "draft" in week)
