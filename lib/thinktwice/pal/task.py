"""A task is a file of worked examples. Every method's prompt is built from the same ones."""

import ast
from dataclasses import dataclass, replace
from pathlib import Path

from ..datafiles import find_task_file, read_toml
from ..errors import FileError, ThinkTwiceError
from ..language import language_of, t
from ..models import Message, few_shot, fill
from ..sandbox.trees import parse

WORDING = read_toml(Path(__file__).with_name("prompts.toml"))


@dataclass(frozen=True)
class Example:
    question: str
    steps: str
    program: str
    answer: str


@dataclass(frozen=True)
class FewShotTask:
    name: str
    answer_type: str  # "number" or "text"
    examples: dict[str, tuple[Example, ...]]  # by language
    shown: int | None = None  # how many of them a prompt holds; None for all

    def prompt(self, method: str, question: str) -> list[Message]:
        """The chat to send for "direct", "cot", "pal" or "no-interpreter", in the question's language."""
        if not isinstance(question, str) or not question.strip():
            raise ThinkTwiceError(t("The question is empty, or is not text. Type a word problem."))
        language = language_of(question)
        words, shots = WORDING[language], []
        examples = self.examples.get(language) or next(iter(self.examples.values()))
        for example in examples[: self.shown]:
            final, program = fill(words["final"], answer=example.answer), f"```python\n{example.program}\n```"
            forms = {
                "direct": final,
                "cot": f"{example.steps}\n{final}",
                "pal": program,
                "no-interpreter": f"{program}\n{final}",
            }
            shots.append((example.question, forms[method]))
        return few_shot(words[method], shots, question)

    def first(self, count: int) -> "FewShotTask":
        """The same task, with this many of its examples in each prompt."""
        return replace(self, shown=count)

    def with_meaningless_names(self) -> "FewShotTask":
        """The same task, with no comments and with variables called v1, v2 and so on."""
        examples = {
            language: tuple(replace(example, program=_scramble(example.program)) for example in shots)
            for language, shots in self.examples.items()
        }
        return replace(self, examples=examples)


def load_task(task: "str | Path | FewShotTask" = "maths") -> FewShotTask:
    """One of the kit's tasks by name, or your own TOML file of the same shape."""
    if isinstance(task, FewShotTask):
        return task
    path = find_task_file(task, Path(__file__).with_name("tasks"))
    data = read_toml(path)
    try:
        examples = {
            language: tuple(Example(**{key: str(text).strip() for key, text in row.items()}) for row in data[language])
            for language in WORDING
            if data.get(language)
        }
    except (TypeError, AttributeError):
        examples = {}
    if not examples or data.get("answer_type") not in ("number", "text"):
        raise FileError(
            f'{path} needs answer_type = "number" or "text", and [[en]] or [[zh]] examples that each have '
            "a question, steps, a program and an answer."
        )
    if not isinstance(data.get("shown", 0), int):
        raise FileError(f"In {path}, `shown` must be a whole number: how many examples a prompt holds.")
    return FewShotTask(path.stem, data["answer_type"], examples, data.get("shown"))


def _scramble(program: str) -> str:
    tree = parse(program)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id != "answer"]
    assigned = list(dict.fromkeys(node.id for node in names if isinstance(node.ctx, ast.Store)))
    for node in names:
        if node.id in assigned:
            node.id = f"v{assigned.index(node.id) + 1}"
    return ast.unparse(tree)
