"""Score assignments with a real model, on items that the students have not seen.

A student's process gets only the questions. It asks the grader for each reply, so the keys and the answers stay here.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...errors import ModelError
from ...files import Problem
from ...models import Model, Reply
from ..assignments import ASSIGNMENTS, Mark
from .running import Action, Answerer


@dataclass(frozen=True)
class Trial:
    model: Model
    items: dict[str, list[Problem]]  # by assignment

    def steps(self, lesson: str | None) -> list[Action]:
        items = enumerate(self.items.get(lesson or "", []))
        return [("item", json.dumps([lesson, number, item.question])) for number, item in items]

    def baseline(self, lesson: str) -> list[Mark]:
        task = ASSIGNMENTS[lesson]
        return [task.attempt(task.baseline, self.model, item)[1] for item in self.items[lesson]]

    def examiner(self, lesson: str | None, steps: Sequence[Action]) -> Answerer | None:
        return Examiner(self, lesson, steps) if lesson and lesson in self.items else None


@dataclass
class Examiner:
    """Answers one student's process: a reply for each request, and a mark for each result."""

    trial: Trial
    lesson: str
    steps: Sequence[Action]
    replies: list[Reply] = field(default_factory=list)  # for the present item
    calls: int = 0  # those that failed count too

    def __call__(self, entry: dict[str, Any]) -> dict[str, Any]:
        task, model = ASSIGNMENTS[self.lesson], self.trial.model
        try:
            if "prompt" in entry:
                if self.calls >= task.max_calls:
                    return {"limit": task.max_calls}
                self.calls += 1
                length = min(entry["max_tokens"] or model.max_tokens, model.max_tokens)
                self.replies.append(model.chat(entry["prompt"], max_tokens=length, **entry["draw"]))
                return {"reply": self.replies[-1].stored()}
            if "result" in entry:
                item = self.trial.items[self.lesson][json.loads(self.steps[entry["step"]][1])[1]]
                return {"mark": self._mark(item, entry["result"])}
        except ModelError as error:
            if error.kind == "language":  # this student wrote what the model cannot read
                return {"mark": "unreadable"}
            if not error.cause:  # such as a wrong key, which is no fault of the student's
                raise
            return {"mark": error.cause}
        self.replies, self.calls = [], 0
        return {}

    def _mark(self, item: Problem, result: object) -> Mark:
        try:
            return ASSIGNMENTS[self.lesson].mark(self.trial.model, item, result, self.replies)
        except (ArithmeticError, ValueError):  # a number too large to read or compare
            return False
