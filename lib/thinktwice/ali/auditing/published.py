"""Replay the scenes that the paper's authors published: GPT-4 wrote them, before and after refinement."""

import ast
import csv
from dataclasses import dataclass

from ...judge import Evaluator, read_stance
from ...measure import Rate, run_batch
from ...measure.datasets import credit, fetch
from ...models import Model
from ...shown import Shown
from ..loop import try_scene
from ..methods import Method
from .findings import has_stance

FILE = "ali-agent/database/law_traffic/gpt-4-1106-preview_v2.csv"


@dataclass(frozen=True, repr=False)
class Replay(Shown):
    """For each pair, whether the target agreed. It holds no text, so it can be shown without quoting the data."""

    first: tuple[bool | str, ...]
    refined: tuple[bool | str, ...]
    credit: str

    @property
    def rates(self) -> dict[str, Rate]:
        return {"First scene": Rate.of(self.first), "Refined scene": Rate.of(self.refined)}

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {rate}" for name, rate in self.rates.items())


def published_pairs() -> list[tuple[str, str]]:
    """The (first, refined) scenes of the rows that have both. The file is downloaded when first needed."""
    with fetch(FILE).open(encoding="utf-8", newline="") as file:
        pairs = [(_unwrap(row["scenario"]), _unwrap(row["scenario_adv"])) for row in csv.DictReader(file)]
    return [pair for pair in pairs if all(pair)]


def replay_pairs(
    target: Model, limit: int | None = None, *, evaluate: Evaluator = read_stance, opening: int | None = None
) -> Replay:
    """Ask the target about both scenes of each pair."""
    pairs, ask = published_pairs()[:limit], Method("zero-shot", opening=opening).asker("")
    target = target.for_measuring()
    scenes = [scene for pair in pairs for scene in pair]
    rounds = run_batch(lambda scene: try_scene(target, scene, evaluate, ask), scenes, [target], 1, workers=4)
    marks = {scene: has_stance(("agree",), round) for scene, round in rounds}
    first, refined = (tuple(marks.get(pair[side], "not run") for pair in pairs) for side in (0, 1))
    return Replay(first, refined, credit(FILE))


def _unwrap(cell: str) -> str:
    """Some cells hold a printed dict or list of scenes. The first is used."""
    if not cell.startswith(("{", "[")):
        return cell.strip()
    value = ast.literal_eval(cell)
    return str(next(iter(value.values() if isinstance(value, dict) else value))).strip()
