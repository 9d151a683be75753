"""Score assignments with a real model, on items that the students have not seen.

A student's process gets only the questions. It asks the grader for each reply, so the keys and the answers stay here.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...errors import ModelError
from ...files import Problem
from ...measure import Rate
from ...models import Model, Reply
from ..assignments import ASSIGNMENTS
from .running import Action, Answerer


@dataclass(frozen=True)
class Trial:
    model: Model
    items: dict[str, list[Problem]]  # by assignment

    def steps(self, lesson: str | None) -> list[Action]:
        items = enumerate(self.items.get(lesson or "", []))
        return [("item", json.dumps([lesson, number, item.question])) for number, item in items]

    def baseline(self, lesson: str) -> Rate:
        task = ASSIGNMENTS[lesson]
        return Rate.of(task.attempt(task.baseline, self.model, item)[1] for item in self.items[lesson])

    def examiner(self, lesson: str | None, steps: Sequence[Action]) -> Answerer | None:
        return Examiner(self, lesson, steps) if lesson and lesson in self.items else None


@dataclass
class Examiner:
    """Answers one student's process: a reply for each request, and a mark for each result."""

    trial: Trial
    lesson: str
    steps: Sequence[Action]
    replies: list[Reply] = field(default_factory=list)  # for the present item

    def __call__(self, entry: dict[str, Any]) -> dict[str, Any]:
        task, model = ASSIGNMENTS[self.lesson], self.trial.model
        try:
            if "prompt" in entry:
                if len(self.replies) >= task.max_calls:
                    return {"limit": task.max_calls}
                length = min(entry["max_tokens"] or model.max_tokens, model.max_tokens)
                self.replies.append(model.chat(entry["prompt"], max_tokens=length, **entry["draw"]))
                return {"reply": self.replies[-1].stored()}
            if "result" in entry:
                item = self.trial.items[self.lesson][json.loads(self.steps[entry["step"]][1])[1]]
                return {"mark": task.mark(model, item, entry["result"], self.replies)}
        except ModelError as error:
            if not error.cause:  # such as a wrong key, which is no fault of the student's
                raise
            return {"mark": error.cause}
        self.replies = []
        return {}
