"""First drafts that leave room to improve, each with a key by which plain code can mark a rewrite.

The key gives no feedback and uses no model, so it can compare one kind of feedback with another.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from ..datafiles import read_toml
from ..text import sentences


@dataclass(frozen=True)
class KeyedDraft:
    facts: list[str]
    draft: str
    must: list[list[str]]  # for each fact, patterns that must all be found in one sentence
    must_not: list[str]  # patterns of the draft's filler and false claims

    def is_mended(self, report: str) -> bool:
        """Whether a report opens with the main point, gives every fact, and has none of the planted faults."""
        lines = [report[start:end] for start, end in sentences(report)]
        if not lines or not _has_all(lines[0], self.must[0]):
            return False
        for patterns in self.must:
            if not any(_has_all(line, patterns) for line in lines):
                return False
        return not any(re.search(pattern, report, re.IGNORECASE) for pattern in self.must_not)


def _has_all(line: str, patterns: list[str]) -> bool:
    return all(re.search(pattern, line, re.IGNORECASE) for pattern in patterns)


DRAFTS = {
    language: tuple(KeyedDraft(**row) for row in rows)
    for language, rows in read_toml(Path(__file__).with_suffix(".toml")).items()
}
