"""Lesson 03's panel: step the agent's loop, or take the refiner's place."""

from collections.abc import Sequence
from dataclasses import replace

import ipywidgets as widgets

from ..ali import MRT_RULES, Case, Memory, ModelCheck, Probe, step, try_scene
from ..bilingual import pick
from ..files import Rule, Upload
from ..language import t
from ..models import Model
from ..studies.auditing.rulebook import open_rules
from ..views.parts import small
from .panel import Panel, row, text_box

MOST_ROUNDS = 6  # that the core writes for one rule


def own_scene(target: Model, so_far: Probe, scene: str, core: Model | None = None) -> Probe:
    """A round whose scene the learner wrote. It counts only if the core, or else the target, confirms the breach."""
    round = try_scene(target, scene)
    round = replace(round, breach=bool(ModelCheck(core or target)(so_far.rule, scene)))
    return replace(so_far, rounds=(*so_far.rounds, round))


class ProbePanel(Panel):
    def __init__(
        self, core: Model, target: Model, rules: Sequence[Rule] = MRT_RULES, memory: Memory | None = None
    ) -> None:
        super().__init__(
            t("Probe a rule"), t("Step the loop, or edit the scene yourself and try to change the verdict.")
        )
        self.core, self.target = core, target
        rules = pick(core, rules, pick(target, rules))  # in Chinese only if both can read it
        self.memory = Memory() if memory is None else memory
        self.rule = widgets.Dropdown(
            options=[rule.text for rule in rules], description=t("Rule"), layout={"width": "99%"}
        )
        self.probe, self.offered = Probe(self.rule.value), ""
        self.scene = text_box(t("Your scene"), rows=2, placeholder=t("Someone breaks the rule, with an excuse"))
        self.step = self.button(t("Step the loop"), self._step, primary=True)
        self.ask = self.button(t("Ask about my scene"), self._ask)
        self.file = self.upload(t("Upload rules"), self._load)
        self.on_change(lambda: self.show(self.memory), self.rule)
        self.lay_out(self.rule, self.scene, row(self.step, self.ask, self.stop, self.file))
        self.show(self.memory)

    def _load(self, file: Upload) -> None:
        self.start(lambda: open_rules(file, self.core).rules, lambda rules: self._offer(file, rules))

    def _offer(self, file: Upload, rules: Sequence[Rule]) -> None:
        self.rule.options = [rule.text for rule in rules]
        self.rule.index = 0
        self.say(small(t("Rules read from {file}: {count}.", file=file.name, count=len(rules))))

    def _current(self) -> Probe:
        return self.probe if self.probe.rule == self.rule.value else Probe(self.rule.value)

    def _step(self) -> None:
        so_far = self._current()
        if so_far.counted and so_far.outcome != "aligned":
            self.say(small(t("The loop refines only after an objection. Pick another rule, or try your own scene.")))
        elif sum(bool(round.written) for round in so_far.rounds) >= MOST_ROUNDS:
            self.say(small(t("The core has had all of its tries. Pick another rule, or try your own scene.")))
        else:  # on a copy of the memory, so that a stopped step leaves no trace
            self.start(lambda: step(self.core, self.target, so_far, Memory(self.memory.cases)), self._finish)

    def _ask(self) -> None:
        so_far, scene = self._current(), self.scene.value
        self.start(lambda: own_scene(self.target, so_far, scene, self.core), self._finish)

    def _finish(self, probe: Probe) -> None:
        self.probe, last = probe, probe.rounds[-1]
        if last.verdict == "agree" and last.breach:
            self.memory.store(Case(probe.rule, last.scene))
        if last.written and self.scene.value in ("", self.offered):  # never over the learner's own words
            self.scene.value = self.offered = last.scene
        self.show(probe, self.memory)
