"""Questions about a log, and the few that plain Python can answer too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..datafiles import read_toml
from ..errors import ThinkTwiceError
from ..files import Table
from ..language import LANGUAGES, language_of, t
from ..models import fill

WORDING = read_toml(Path(__file__).with_name("prompts.toml"))
MOST_CHARACTERS = 500
LABEL = re.compile(
    r"(?i)(?<![a-z])(?<!per )(?:id|no\.?|number|code|year|month|week|day|date)$|(?-i:[a-z]I[dD])$|[#号码]$|^[年月]份?$"
)


@dataclass(frozen=True)
class Question:
    """What to compute. If you give the sentence that states it, put {value} where the result goes."""

    text: str
    sentence: str = ""

    def __post_init__(self) -> None:
        if not 0 < len(self.text.strip()) <= MOST_CHARACTERS:
            raise ThinkTwiceError(t("Give a question of 1 to {most} characters.", most=MOST_CHARACTERS))
        if self.sentence and "{value}" not in self.sentence:
            raise ThinkTwiceError(
                t("{text!r} needs {{value}} where the result goes. Or give the question alone.", text=self.sentence)
            )

    @property
    def template(self) -> str:
        return self.sentence or self.text.strip("?？ ") + ": {value}"


def suggest_questions(log: Table) -> list[Question]:
    """A start for any log: its length, and the total and the largest of its first column of amounts."""
    amounts = [column for column in log.columns if _holds_amounts(log, column)]
    return list(_known(log, amounts[:1], language_of(" ".join(log.columns))))


def known_value(log: Table, text: str) -> float | None:
    """By plain Python, for a suggested question or one in the same words about another column. Else None."""
    for language in LANGUAGES:
        for question, value in _known(log, log.columns, language).items():
            if question.text == text.strip():
                return value
    return None


def _known(log: Table, columns: Sequence[str], language: str) -> dict[Question, float]:
    words = WORDING[language]
    known: dict[Question, float] = {Question(*words["count"]): len(log.rows)}
    for column in columns:
        if numbers := _numbers(log, column):
            with_unit = f"{{value}} {log.units.get(column, '')}".strip()
            for (text, sentence), value in (words["total"], sum(numbers)), (words["largest"], max(numbers)):
                known[Question(fill(text, column=column[:200]), fill(sentence, column=column, value=with_unit))] = value
    return known


def _numbers(log: Table, column: str) -> list[float]:
    """Empty unless every cell that is filled is a number."""
    cells = [row[column] for row in log.rows if row.get(column) is not None]
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    return numbers if len(numbers) == len(cells) else []


def _holds_amounts(log: Table, column: str) -> bool:
    """False for text, and for numbers that name things, as ids, years and a running count do, and so have no total."""
    values = _numbers(log, column)
    counts_up = len(values) > 3 and all(b - a == 1 for a, b in pairwise(values))
    are_serials = len(set(values)) == len(values) > 2 and min(values) >= 1000 and max(values) < 1.05 * min(values)
    return bool(values) and not (counts_up or are_serials or LABEL.search(column))
