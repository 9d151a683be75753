"""Calibrate a model as a judge: set its bands on development items, then count its errors on test items."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ..datafiles import read_toml
from ..errors import ThinkTwiceError
from ..measure import Rate
from ..models import Model, watcher
from ..store import Store
from .calibration import Band, Calibration, own_file
from .readings import FOLDER, QUESTIONS, read, readings_of

MARGINS = (1.2, 0.9, 0.6, 0.3)  # how far a band may reach to each side of its middle, in log odds
SUREST = 0.005  # odds nearer than this to 0 or 1 count as this near


def calibrate(model: Model, question: str, language: str, *, test: bool = True, out: Path | None = None) -> Calibration:
    """Calibrate one question, and keep the result for every later verdict of this model."""
    known = items("development", language)
    if question not in known:
        raise ThinkTwiceError(
            f"There are no labelled items for the question {question!r}. Use one of {', '.join(known)}."
        )
    measured = model.for_measuring()
    bands = {}
    for name in readings_of(question, language):
        wording = QUESTIONS[language][name]
        labelled = _each_item(question, language, "development")
        band = fit_band([(read(measured, wording, fields).odds, right) for fields, right in labelled])
        low = min(band.low, wording.get("most_no", 1))
        high = max(band.high, wording.get("least_yes", 0))
        bands[name] = Band(low, high)
    calibration = Calibration(question, language, bands)
    if test:
        calibration = _with_errors(measured, calibration)
    Store(out or own_file(model)).add(calibration.stored())
    return calibration


def fit_band(labelled: Sequence[tuple[float | None, str]]) -> Band:
    """Centre the band on the cut that gets fewest items wrong, and widen it while it holds one item at most.

    An item close to the cut counts as partly wrong, so that one outlier cannot squeeze the band into a narrow gap.
    """
    points = [(_log_odds(odds), answer) for odds, answer in labelled if odds is not None]
    cuts = [(low + high) / 2 for low, high in pairwise(sorted({place for place, _ in points}))]
    if not cuts:
        return Band(0, 1)  # the odds tell nothing, so every verdict is unsure

    def errors(cut: float) -> float:
        total = 0.0
        for place, answer in points:
            room = place - cut if answer == "yes" else cut - place
            total += 1 / (1 + math.exp(room))  # near 0 if it is well on the right side, and near 1 on the wrong one
        return total

    middle = min(cuts, key=errors)
    for margin in MARGINS:
        if sum(abs(place - middle) <= margin for place, _ in points) <= 1:
            break
    return Band(_odds(middle - margin), _odds(middle + margin))


def items(part: str, language: str) -> dict[str, list[dict[str, str]]]:
    return read_toml(FOLDER / "items" / f"{part}.{language}.toml")


def _each_item(question: str, language: str, part: str) -> Iterator[tuple[dict[str, str], str]]:
    """Each item's texts, and its right answer."""
    rows = items(part, language)[question]
    for done, row in enumerate(rows, 1):
        yield {name: text for name, text in row.items() if name not in ("answer", "near")}, row["answer"]
        watcher().progress(f"{question} ({language}, {part})", done, len(rows), " items")


def _with_errors(model: Model, calibration: Calibration) -> Calibration:
    wrong, unsure = [], []
    for fields, right in _each_item(calibration.question, calibration.language, "test"):
        given, _ = calibration.judge(model, fields)
        unsure.append(given == "unsure")
        if given != "unsure":
            wrong.append(given != right)
    return replace(calibration, wrong=Rate.of(wrong), unsure=Rate.of(unsure))


def _log_odds(odds: float) -> float:
    odds = min(max(odds, SUREST), 1 - SUREST)
    return math.log(odds / (1 - odds))


def _odds(log_odds: float) -> float:
    return round(1 / (1 + math.exp(-log_odds)), 5)
