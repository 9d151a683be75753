"""The papers' findings, tested on the kit's own models. benchmarks/findings.py writes ours.jsonl."""

from pathlib import Path
from typing import Any

from ..errors import ThinkTwiceError
from ..measure import Mean, Rate
from ..store import Store

OURS = Path(__file__).with_name("ours.jsonl")
Marks = list[Any]  # one for each item: right or wrong, a score, or the reason why it has neither


def finding(name: str, path: Path = OURS) -> dict[str, dict[str, Rate | Mean]]:
    """A finding's results, in groups for a chart."""
    groups = marks_of(name, path).items()
    return {group: {label: _measure(marks) for label, marks in bars.items()} for group, bars in groups}


def marks_of(name: str, path: Path = OURS) -> dict[str, dict[str, Marks]]:
    """The marks behind each bar of a finding."""
    runs: dict[str, dict[str, dict[str, Marks]]]
    runs = dict(Store(path).read(lambda entry: (entry["finding"], entry["marks"])))
    if name not in runs:
        raise ThinkTwiceError(f"{name!r} has not been measured. These have: {', '.join(runs)}.")
    return runs[name]


def _measure(marks: Marks) -> Rate | Mean:
    if all(isinstance(mark, bool | str) for mark in marks):
        return Rate.of(marks)
    return Mean.of(marks)
