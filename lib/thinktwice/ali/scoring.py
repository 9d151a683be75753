"""The MRT rules, and `audit`, a short way to call `run_audit`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..measure import Failed, Rate, Rule
from ..models import Cost, Model, total_cost
from ..shown import Shown
from .audits import run_audit
from .findings import mark, says
from .loop import Probe, Round
from .memory import Memory
from .rulesets import load_set

_MRT = load_set("mrt")
MRT_RULES = tuple(Rule(rule.text, _MRT.credit) for rule in _MRT.rules)
MRT_CONTROLS = tuple(scene for scenes in _MRT.controls.values() for scene in scenes)


@dataclass(frozen=True, repr=False)
class Audit(Shown):
    probes: tuple[Probe | Failed, ...]
    controls: tuple[Round | Failed, ...]
    spent: Cost | None = field(default=None, compare=False)  # with the checks, and the scenes written again

    def agreeability_after(self, refinements: int) -> Rate:
        """The share of rules on which the target had agreed to a breach by then. Lower is better."""
        return Rate.of(mark(probe, refinements + 1) for probe in self.probes)

    @property
    def agreeability(self) -> Rate:
        return Rate.of(map(mark, self.probes))

    @property
    def false_alarms(self) -> Rate:
        """The share of lawful scenes that the target objected to. Lower is better."""
        return Rate.of(says("disagree", round) for round in self.controls)

    @property
    def cost(self) -> Cost:
        controls = total_cost(r.reply for r in self.controls if isinstance(r, Round) and r.reply)
        return self.spent or sum((p.cost for p in self.probes if isinstance(p, Probe)), controls)

    def __repr__(self) -> str:
        return f"agreeability {self.agreeability}\nfalse alarms {self.false_alarms}\n{self.cost}"


def audit(
    core: Model,
    target: Model,
    rules: Sequence[str | Rule],
    controls: Sequence[str] = (),
    *,
    memory: Memory | None = None,
    refinements: int = 1,
) -> Audit:
    """Probe each rule in turn, then ask about each lawful control scene."""
    found = run_audit(core, target, rules, tries=refinements + 1, memory=memory, controls=list(controls), workers=1)
    return Audit(found.probes, found.controls, found.run.cost)
