"""The kit's own weeks, each with its facts and a first draft that leaves room to improve."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..datafiles import read_toml
from ..text import sentences

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Report:
    """The facts of a week, and a vague first draft."""

    facts: list[str]
    draft: str


@dataclass(frozen=True)
class KeyedDraft(Report):
    """With a key that gives no feedback and uses no model, so that it can compare one kind of feedback with another."""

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


GATEWAY = Report(**read_toml(HERE / "reports.toml")["gateway"])
HELD_OUT_REPORTS = tuple(Report(**item) for item in read_toml(HERE / "tasks/report.toml")["en"]["items"])
WEEKS = tuple(
    Report(week["facts"], week["draft"]) for week in read_toml(HERE / "weeks.toml")["weeks"] if "draft" in week
)
DRAFTS = {
    language: tuple(KeyedDraft(**row) for row in rows) for language, rows in read_toml(HERE / "drafts.toml").items()
}
