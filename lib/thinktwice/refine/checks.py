"""Outside checks: feedback that does not come from the model's opinion of itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..models import Reply, fill
from ..text import numbers
from .report import Asked, ReportCheck, check_report

WORDING = read_toml(Path(__file__).with_name("wording.toml"))
UNCHECKED = "meaning not checked"
UNFAITHFUL = {"unsupported", "invented_number", "invented_name", "contradiction"}


@dataclass(frozen=True)
class Check:
    """What some feedback made of a draft."""

    score: float | None = None
    notes: tuple[str, ...] = ()  # what to change
    report: ReportCheck | None = None
    asked: tuple[Asked, ...] = ()  # the judge's checklist
    critique: Reply | None = None  # of a critic that writes prose
    unfaithful: tuple[str, ...] | None = None  # what departs from the input; None where that has no meaning
    right: bool | None = None  # by the gold answer. It guides the loop only when the feedback is "oracle"
    unscored: str | None = None  # why the draft could not be judged
    outside: bool = False  # it is the task's own check, so its score is the true one

    @property
    def passed(self) -> bool:
        """What was not checked has not passed."""
        return not self.notes and not self.unscored


def report(draft: str, item: Mapping[str, Any]) -> Check:
    result = check_report(draft, item["facts"], item.get("_model"))
    notes = tuple(problem.message for problem in result.problems)
    unfaithful = tuple(problem.words for problem in result.problems if problem.kind in UNFAITHFUL)
    unscored = None if result.meaning_checked else UNCHECKED
    return Check(result.total, notes, result, result.asked, unfaithful=unfaithful, unscored=unscored)


def concepts(draft: str, item: Mapping[str, Any]) -> Check:
    """The share of the item's `concepts` that the draft uses, out of 10. Regular word endings count."""
    missing = [word for word in item["concepts"] if not re.search(_forms(word), draft, re.IGNORECASE | re.ASCII)]
    notes = (fill(WORDING[item["_language"]]["use"], words=", ".join(missing)),) if missing else ()
    return Check(round(10 - 10 * len(missing) / len(item["concepts"]), 2), notes)


def _forms(word: str) -> str:
    if not word.isascii():
        return re.escape(word)
    stem, last = re.escape(word[:-1]), re.escape(word[-1])
    changed = {"e": "|ed|ing", "y": "|ies|ied"}.get(word[-1], "")
    return rf"\b{stem}(?:{last}(?:s|es|{last}?ed|{last}?ing)?{changed})\b"


def additions(draft: str, source: str) -> tuple[str, ...]:
    """The faithfulness check for free text: numbers, and English names, that the source does not have."""
    known, words = {number.value for number in numbers(source)}, set(re.findall("[a-z]+", source.lower()))
    amounts = [draft[slice(*number.span)] for number in numbers(draft) if number.value not in known]
    names = [name for name in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", draft) if name.lower() not in words]
    return tuple(dict.fromkeys(amounts + names))
