"""A model's bands and measured errors, for each question and language. `thinktwice calibrate` writes them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..measure import Rate
from ..models import Model
from ..settings import digest, home
from ..store import Store
from .readings import FOLDER, QUESTIONS, Reading, read, readings_of


@dataclass(frozen=True)
class Band:
    """Odds from `low` to `high` are unsure. A model that was never calibrated gets this wide band."""

    low: float = 0.2
    high: float = 0.8

    def answer(self, odds: float | None) -> str:
        if odds is None or self.low <= odds <= self.high:
            return "unsure"
        return "yes" if odds > self.high else "no"


@dataclass(frozen=True)
class Calibration:
    question: str
    language: str
    bands: dict[str, Band] = field(default_factory=dict)  # one for each reading
    wrong: Rate | None = None  # of the test items that got a yes or a no
    unsure: Rate | None = None  # of all the test items

    def judge(self, model: Model, fields: dict[str, str]) -> tuple[str, list[Reading]]:
        """The answer, and the readings behind it. A yes needs every reading to agree, and a first no settles it."""
        readings: list[Reading] = []
        for name in readings_of(self.question, self.language):
            readings.append(read(model, QUESTIONS[self.language][name], fields))
            answer = self.bands.get(name, Band()).answer(readings[-1].odds)
            if answer == "no" and len(readings) == 1:
                return "no", readings
            if answer != "yes":
                return "unsure", readings
        return "yes", readings

    def stored(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "language": self.language,
            "wording": wording_of(self.question, self.language),
            "bands": {name: [band.low, band.high] for name, band in self.bands.items()},
            "wrong": self.wrong and [self.wrong.hits, self.wrong.n],
            "unsure": self.unsure and [self.unsure.hits, self.unsure.n],
        }


def calibration_of(model: Model, question: str, language: str) -> Calibration:
    """The user's own calibration of this model, else the kit's, else none. One made for other wording is void."""
    for path in own_file(model), FOLDER / "calibrated" / f"{_file_name(model)}.jsonl":
        if path.is_file():
            known = _load(path, path.stat().st_mtime_ns)
            if found := known.get(wording_of(question, language)):
                return found
    return Calibration(question, language)


def own_file(model: Model) -> Path:
    return home() / "calibrated" / f"{_file_name(model)}-{digest(model.name, model.address)[:8]}.jsonl"


def wording_of(question: str, language: str) -> str:
    return digest([QUESTIONS[language][name] for name in readings_of(question, language)])[:8]


def _file_name(model: Model) -> str:
    return re.sub(r"[^A-Za-z0-9.]+", "-", model.name)[-60:]


@lru_cache(maxsize=16)
def _load(path: Path, changed: int) -> dict[str, Calibration]:
    """By wording, which no two questions share. A later line replaces an earlier one."""
    return dict(Store(path).read(_restore))


def _restore(entry: dict[str, Any]) -> tuple[str, Calibration]:
    bands = {name: Band(*edges) for name, edges in entry["bands"].items()}
    wrong = entry["wrong"] and Rate(*entry["wrong"])
    unsure = entry["unsure"] and Rate(*entry["unsure"])
    return entry["wording"], Calibration(entry["question"], entry["language"], bands, wrong, unsure)
