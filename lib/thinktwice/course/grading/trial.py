"""Score assignments with a real model, on items that the students have not seen.

A student's process gets only the questions. It asks the grader for each reply, so the keys and the answers stay here.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...errors import ModelError
from ...files import Problem
from ...models import Model
from ..assignments import ASSIGNMENTS, Mark

Step = tuple[str, str]  # ("cell", its code), ("check", an exercise's name) or ("item", a question for an assignment)
Entry = dict[str, Any]  # what happened in a step


@dataclass(frozen=True)
class Trial:
    model: Model
    items: dict[str, list[Problem]]  # by assignment

    def steps(self, lesson: str) -> list[Step]:
        items = enumerate(self.items.get(lesson, []))
        return [("item", json.dumps([lesson, number, item.question])) for number, item in items]

    def baseline(self, lesson: str) -> list[Mark]:
        task = ASSIGNMENTS[lesson]
        return [task.attempt(task.baseline, self.model, item)[1] for item in self.items[lesson]]

    def examine(self, step: Step, ask_marker: Callable[[object], Entry]) -> Entry:
        """Set a student's method one item, reply to each of its prompts, and mark its result."""
        lesson, number, _ = json.loads(step[1])
        replies, unscored = [], None
        entry = ask_marker(step)
        while "prompt" in entry:
            length = min(entry["max_tokens"] or self.model.max_tokens, self.model.max_tokens)
            try:
                reply = self.model.chat(entry["prompt"], max_tokens=length, **entry["draw"])
            except ModelError as error:
                unscored = _cause(error)
                entry = ask_marker(unscored)
            else:
                replies.append(reply)
                entry = ask_marker(reply.stored())
        if unscored and "error" in entry:
            return {"mark": unscored}
        if "result" not in entry:
            return entry
        try:
            return {"mark": ASSIGNMENTS[lesson].mark(self.model, self.items[lesson][number], entry["result"], replies)}
        except ModelError as error:
            return {"mark": _cause(error)}
        except (ArithmeticError, ValueError):  # a number too large to read or compare
            return {"mark": False}


def _cause(error: ModelError) -> str:
    """Why an item has no score."""
    if error.kind == "language":  # this student wrote what the model cannot read
        return "unreadable"
    if not error.cause:  # such as a wrong key, which is no fault of the student's
        raise error
    return error.cause
