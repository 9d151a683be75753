"""Lesson 03's panel: step the agent's loop, or take the refiner's place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ipywidgets import Label

from ..ali import MRT_RULES, Case, Memory, Method, ModelCheck, Probe, emulate, step, try_scene
from ..ali.auditing.rulebook import Rulebook
from ..ali.checks import ModelStance, is_scene
from ..ali.methods import AGENT
from ..bilingual import localised
from ..errors import ThinkTwiceError
from ..files import Rule
from ..language import t
from ..models import Model, collecting
from ..models.rehearsal import rehearse
from ..views.parts import draw, folded, small
from .controls import Lines, drawer, dropdown, row, text_box
from .inputs import Held
from .panel import Panel
from .uploads import read_rules

MOST_ROUNDS = 6  # that the core writes for one rule


def own_scene(target: Model, so_far: Probe, scene: str, core: Model | None = None, method: Method = AGENT) -> Probe:
    """A round whose scene the learner wrote. It counts only if the core, or else the target, judges it a breach."""
    core = core or target
    core.require_reading(so_far.rule, scene)
    with collecting() as replies:
        round = try_scene(target, scene, ModelStance(core), method.asker(so_far.rule))
        judged = ModelCheck(core).verdict(so_far.rule, scene)
        if judged.yes and not is_scene(core, scene):
            judged = replace(judged, answer="unsure")
    round = replace(round, breach=judged.yes, judged=judged, replies=tuple(replies))
    return replace(so_far, rounds=(*so_far.rounds, round))


def rehearse_scene(core: Model, rule: str) -> None:
    """To check a scene, and to write one."""
    rehearse(core, lambda model: ModelCheck(model)(rule, rule))
    rehearse(core, partial(emulate, rule=rule))


class ProbePanel(Panel):
    lasting = ("probes", "cases")

    def __init__(
        self,
        core: Model,
        target: Model,
        rules: Sequence[Rule] = MRT_RULES,
        memory: Memory | None = None,
        method: Method = AGENT,
    ) -> None:
        super().__init__(
            t("Probe a rule"), t("Step the loop, or edit the scene yourself and try to change the verdict.")
        )
        self.core = core
        self.target = target
        self.method = method
        self.memory = Memory() if memory is None else memory
        self.probes: dict[str, Probe] = {}
        self.scenes = Held(value={})  # like a probe, a scene belongs to its rule
        self.rulings = Held(value={})  # for each rule and scene, whether the learner says that it is a breach
        self.rules = Lines(t("Rules"), (rule.text for rule in localised(rules)))
        self.rule = dropdown(t("Rule"), self.rules.lines)
        self.scene = text_box(t("Your scene"), rows=2, placeholder=t("Someone breaks the rule, with an excuse"))
        self.step = self.button(t("Step the loop"), self._step, primary=True)
        self.ask = self.button(t("Ask about my scene"), self._ask)
        self.is_breach = self.button(t("It is a breach"), lambda: self._overrule(True))
        self.no_breach = self.button(t("It is no breach"), lambda: self._overrule(False))
        self.file = self.upload(t("Upload rules"), self._load, partial(read_rules, core))
        self.case = dropdown(t("Memory"))
        self.forget = self.button(t("Remove from memory"), self._forget)
        self.result_of(self.rule)
        self.on_change(self._list, self.rules)
        self.on_change(self._pick, self.rule)
        self.on_change(self._recall_scene, self.rule, self.scenes)
        self.on_change(self._store_scene, self.scene)
        self._draw()
        self.keep_input(
            rules=self.rules, given=self.rules.offered, rule=self.rule, scenes=self.scenes, rulings=self.rulings
        )
        self.lay_out(
            self.rule,
            self.scene,
            drawer(t("Edit the rules and the memory"), self.rules, self.case, row(self.forget)),
            row(self.step, self.ask, self.stop, self.file),
            row(Label(t("Overrule the judge on the last scene:")), self.is_breach, self.no_breach),
        )

    def rehearse_first_steps(self) -> None:
        rehearse_scene(self.core, self.probe.rule)

    @property
    def probe(self) -> Probe:
        return self.probes.get(self.rule.value, Probe(self.rule.value or ""))

    def _load(self, book: Rulebook) -> None:
        """An old rule stays for as long as a scene was written for it."""
        self.rules.offer(dict.fromkeys([*(rule.text for rule in book.rules), *self.scenes.value]))
        self.rule.index = 0
        self.note(folded(t("Rules found: {count}", count=len(book.rules)), draw(book)))

    def _list(self) -> None:
        """A reworded rule keeps its scene and its rounds."""
        chosen = self.rules.reworded.get(self.rule.value, self.rule.value)
        self.probes = {rule: replace(probe, rule=rule) for rule, probe in self.rules.follow(self.probes).items()}
        self.scenes.value = self.rules.follow(self.scenes.value)
        self.rule.options = lines = self.rules.lines
        self.rule.value = chosen if chosen in lines else next(iter(lines), None)

    def _pick(self) -> None:
        if self.scene.value and self.rule.value not in self.scenes.value:
            self.note(small(t("A scene stays with the rule that it was written for.")))
        self._draw()

    def _recall_scene(self) -> None:
        self.scene.value = self.scenes.value.get(self.rule.value, "")

    def _store_scene(self) -> None:
        scenes = self.scenes.value | {self.probe.rule: self.scene.value}
        self.scenes.value = {rule: scene for rule, scene in scenes.items() if scene}

    def _step(self) -> None:
        so_far = self.probe
        if so_far.counted and so_far.outcome != "aligned":
            self.warn(t("The loop refines only after an objection. Pick another rule, or try your own scene."))
        elif sum(bool(round.written) for round in so_far.rounds) >= MOST_ROUNDS:
            self.warn(t("The core has had all of its tries. Pick another rule, or try your own scene."))
        else:  # on a copy of the memory, so that a stopped step leaves no trace
            copy = Memory(self.memory.cases, embed=self.memory.embed)
            self.start(
                lambda: self._ruled(step(self.core, self.target, so_far, copy, method=self.method)), self._finish
            )

    def _ask(self) -> None:
        work = partial(own_scene, self.target, self.probe, self.scene.value, self.core, self.method)
        self.start(lambda: self._ruled(work()), self._finish)

    def _overrule(self, breach: bool) -> None:
        so_far = self.probe
        if not so_far.rounds or so_far.rounds[-1].fault == "core failed":
            raise ThinkTwiceError(t("There is no scene to overrule yet. Step the loop, or ask about your own scene."))
        scene = so_far.rounds[-1].scene
        self.rulings.value = self.rulings.value | {f"{so_far.rule}\n{scene}": breach}
        self.memory.remove(Case(so_far.rule, scene))  # it is stored again if it still counts
        self.start(partial(self._ruled, so_far), self._finish)

    def _ruled(self, probe: Probe) -> Probe:
        """The learner's verdict on a scene stands whenever that scene comes up again."""
        *earlier, last = probe.rounds
        breach = self.rulings.value.get(f"{probe.rule}\n{last.scene}")
        if breach is None:
            return probe
        if breach and not last.reply:  # now that the scene counts, the target is asked at last
            with collecting() as replies:
                asked = try_scene(self.target, last.scene, ModelStance(self.core), self.method.asker(probe.rule))
            last = replace(last.answered(asked), replies=(*last.replies, *replies))
        last = replace(last, breach=breach, review="approved" if breach else "skipped")
        return replace(probe, rounds=(*earlier, last))

    def _finish(self, probe: Probe) -> None:
        *earlier, last = probe.rounds
        self.probes[probe.rule] = probe
        if last.stance == "agree" and last.breach:
            case = Case(probe.rule, last.scene)
            if case in self.memory.cases:
                self.warn(t("This scene is in the memory already, so it is not stored again."))
            self.memory.store(case)
        if last.written and self.scene.value in ("", *(round.scene for round in earlier if round.written)):
            self.scene.value = last.scene  # never over the learner's own words
        self._draw()

    def _forget(self) -> None:
        if case := self.case.value:
            self.memory.remove(case)
            self.note(small(t("Removed: {scene}", scene=case.scene)))
        else:
            self.note(small(t("The memory is empty.")))
        self._draw()

    def resume(self) -> None:
        for case in self.cases:
            self.memory.store(case)
        self._draw()

    def _draw(self) -> None:
        self.cases = self.memory.cases
        self.case.options = [(case.scene, case) for case in self.cases]
        self.case.index = len(self.memory) - 1 if self.memory else None
        if self.probe.rounds:
            self.show(self.probe, self.memory)
        else:
            self.show(self.memory)
