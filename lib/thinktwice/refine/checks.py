"""Outside checks: feedback that does not come from the model's opinion of itself."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..checks.report import ReportCheck, check_report
from ..datafiles import read_toml
from ..language import language_of
from ..models import fill
from ..text import Span, numbers, sentences

WORDING = read_toml(Path(__file__).with_name("wording.toml"))
UNFAITHFUL = {"unsupported", "invented_number", "invented_name", "contradiction"}


@dataclass(frozen=True)
class Check:
    score: float
    notes: tuple[str, ...] = ()  # what to change; none means that the draft passes
    kept: str | None = None  # the part of the draft worth showing to the rewriter; None for all of it
    report: ReportCheck | None = None
    unfaithful: tuple[str, ...] | None = None  # what departs from the input; None where that has no meaning
    right: bool | None = None  # by the gold answer. It guides the loop only when the feedback is "oracle"
    unscored: str | None = None  # why the check could not judge the draft


def report(draft: str, item: Mapping[str, Any]) -> Check:
    result = check_report(draft, item["facts"], item.get("_model"))
    bad = [problem.span for problem in result.problems if problem.span]
    missing = [p.fact for p in result.problems if p.fact and p.kind != "conclusion_not_first"]
    notes, kept = mend(draft, item["facts"], missing, bad)
    unfaithful = tuple(problem.words for problem in result.problems if problem.kind in UNFAITHFUL)
    return Check(result.total, notes, kept, result, unfaithful)


def mend(draft: str, facts: Sequence[str], missing: Sequence[str], bad: Sequence[Span]) -> tuple[tuple[str, ...], str]:
    """Notes for the rewriter, and the part of the draft to show it.

    A small model copies whatever it is shown, complaints included. So a sentence with a fault is cut, and the
    notes name the facts to add rather than quote the faults.
    """
    words = WORDING[language_of(str(facts))]
    kept = [draft[start:end] for start, end in sentences(draft) if not any(a < end and start < b for a, b in bad)]
    notes = [fill(words["add"], fact=fact) for fact in sorted(set(missing), key="\n".join(facts).find)]
    return tuple(notes or [words["nothing_more"]] * bool(bad)), " ".join(kept)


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
