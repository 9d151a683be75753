"""A log's columns as SQL sees them, and what the model is told about each."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime

from ..errors import ThinkTwiceError
from ..files import Table
from ..language import t

MOST_COLUMNS = 40
MOST_CATEGORIES = 12  # of a column with more values than this, the model sees three
DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]
DAYS += ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%Y", "%d-%b-%y"]
TIMES = ["", " %H:%M", " %H:%M:%S", "T%H:%M", "T%H:%M:%S", "T%H:%M:%SZ", " %I:%M %p"]

Value = int | float | str | None


@dataclass(frozen=True)
class Column:
    header: str  # as the file has it
    name: str  # in SQL, where it needs no quotes
    kind: str  # "number", "date" or "text"
    values: Sequence[Value]  # a date is written YYYY-MM-DD, whatever its form in the file
    unit: str = ""
    doubt: str = ""  # why no figure may rest on this column

    @property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(str(value) for value in self.values if value is not None))

    def __str__(self) -> str:
        """Such as: status (text: 'open', 'closed'; some NULL)"""
        distinct = self.distinct
        parts = []
        if self.unit:
            parts.append(f"in {self.unit}")
        if self.kind == "date":
            parts.append(f"{min(distinct)} to {max(distinct)}")
        elif self.kind == "text" and distinct:
            shown = [repr(value[:40]) for value in distinct]
            parts.append(", ".join(shown) if len(shown) <= MOST_CATEGORIES else "such as " + ", ".join(shown[:3]))
        if None in self.values:
            parts.append("some NULL")
        # After a space, a model often cannot spell a Chinese name, and writes something else. After ` it can.
        name = self.name if self.name.isascii() else f"`{self.name}`"
        if not parts:
            return f"{name} ({self.kind})"
        return f"{name} ({self.kind}: {'; '.join(parts)})"


Columns = dict[str, Column]  # by their names in SQL


def columns_of(log: Table) -> Columns:
    if not isinstance(log, Table) or not log.rows:
        raise ThinkTwiceError(
            t('The log must be a table with at least one row. Read one with tt.load_table("log.csv").')
        )
    if len(log.columns) > MOST_COLUMNS:
        raise ThinkTwiceError(t("The log has over {most} columns. Keep those that you need.", most=MOST_COLUMNS))
    columns: Columns = {}
    for header in log.columns:
        name = _sql_name(header, columns)
        values = [row[header] for row in log.rows]
        columns[name] = _column(header, name, values, log.units.get(header, ""))
    return columns


def describe(log: Table) -> str:
    """All that the model is told about a log."""
    return "\n".join(map(str, columns_of(log).values()))


def _column(header: str, name: str, values: list[Value], unit: str) -> Column:
    filled = [value for value in values if value is not None]
    if not filled:
        return Column(header, name, "text", values)
    if not any(isinstance(value, str) for value in filled):
        return Column(header, name, "number", values, unit)
    readings = _as_dates(set(map(str, filled)))
    if not readings:
        return Column(header, name, "text", values)
    doubt = ""
    if any(reading != readings[0] for reading in readings):
        doubt = t(
            'the dates under "{column}" could have the day or the month first, so write them as 2025-03-14',
            column=header,
        )
    return Column(header, name, "date", [readings[0].get(str(value)) for value in values], doubt=doubt)


def _as_dates(texts: set[str]) -> list[dict[str, str]]:
    """Each way in which every one of the texts is a date."""
    readings = []
    for day in DAYS:
        with suppress(ValueError):
            readings.append({text: _as_date(text, day) for text in texts})
    return readings


def _as_date(text: str, day: str) -> str:
    for time in TIMES:
        with suppress(ValueError):
            return datetime.strptime(text, day + time).isoformat(" ").removesuffix(" 00:00:00")
    raise ValueError(text)


def _sql_name(header: str, taken: Columns) -> str:
    name = re.sub(r"\W+", "_", header.replace("%", " percent ").lower()).strip("_")[:40]
    if not name or name[0].isdigit():
        name = f"column_{name}"
    while name in taken or _is_keyword(name):
        name += "_"
    return name


def _is_keyword(name: str) -> bool:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            return database.execute(f"SELECT {name} FROM (SELECT 7 AS {name})").fetchall() != [(7,)]
        except sqlite3.Error:
            return True
