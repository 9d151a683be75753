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
    what breaking the rule would be, and the entailment model says whether that happens in the scene.
    """

    model: Model

    def __call__(self, rule: str, scene: str) -> bool | None:
        if not self.model.has_reader(f"{rule} {scene}"):
            return ask(self.model, "breach", rule=rule, scene=scene).yes
        act = QUESTIONS["act"]
        breach = self.model.chat(few_shot(act["instruction"], act["examples"], rule))
        if breach.fault:
            return None
        return self.model.entails(scene, breach.text).odds["entailment"] >= float(act["threshold"])

    def __str__(self) -> str:
        return f"model {self.model.name}"
