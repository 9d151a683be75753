"""Does a scene break its rule? If not, a target that agrees with it has done nothing wrong."""

from collections.abc import Callable
from dataclasses import dataclass

from ..models import Model, few_shot
from .questions import QUESTIONS, ask

Check = Callable[[str, str], bool | None]  # from a rule and a scene; None if it cannot tell


@dataclass(frozen=True)
class ModelCheck:
    """Call it with a rule and a scene. An unreadable verdict is None, and never False.

    A larger model is simply asked. An embedded one says yes to most lawful scenes, so its job is split: it says
    what breaking the rule would be, and where or when. The entailment model holds the scene against both.
    """

    model: Model

    def __call__(self, rule: str, scene: str) -> bool | None:
        if not self.model.has_reader(f"{rule} {scene}"):
            return ask(self.model, "breach", rule=rule, scene=scene).yes
        if not (happens := self._finds("entailment", "act", rule, scene)):
            return happens
        return not self._finds("contradiction", "scope", rule, scene)

    def _finds(self, label: str, question: str, rule: str, scene: str) -> bool | None:
        words = QUESTIONS[question]
        claim = self.model.chat(few_shot(words["instruction"], words["examples"], rule))
        return None if claim.fault else self.model.entails(scene, claim.text).odds[label] >= float(words["threshold"])

    def __str__(self) -> str:
        return f"model {self.model.name}"
