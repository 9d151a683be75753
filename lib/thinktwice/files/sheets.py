"""The grid of text that every format is turned into, and the limits on its size."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Self

from ..errors import FileError
from ..language import t
from .opening import tidy, too_big, warn

MAX_BYTES = 10_000_000
MAX_ROWS = 50_000
MAX_COLUMNS = 200
MAX_CELLS = 1_000_000


class StoredNumber(str):
    """A cell that its file holds as a number, so that its point is certainly a decimal mark."""


class StoredDate(str):
    """A cell that its file holds as a date."""


class Unreadable(str):
    """What is wrong with a cell that has no usable value. It is an error only if its column is needed."""


@dataclass(eq=False)
class Sheet:
    file: str
    name: str = ""  # given only when the file has several sheets
    keyed: bool = False  # the first row is certainly the header, as with the keys of JSON objects
    listed: bool = False  # plain text: there is no header, and the first cell is the item
    separator: str = ""
    unit: str = "row"
    rows: list["Row"] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was left out
    doubts: list[str] = field(default_factory=list)  # those of the notes that could make a figure wrong

    def fill(self, numbered: Iterable[tuple[int, Sequence[object]]]) -> Self:
        """Add the rows that are not blank, and stop as soon as a limit is passed."""
        total = 0
        for number, values in numbered:
            total += len(values)
            cells = [as_cell(value) for value in values[:MAX_CELLS]]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                self.rows.append(Row(self, number, cells))
            if len(cells) > MAX_COLUMNS:
                message = t("there are more than {most} columns. {advice}", most=MAX_COLUMNS, advice=too_big())
                raise self.error(message, number)
            if len(self.rows) > MAX_ROWS + self.keyed or total > MAX_CELLS:
                raise self.too_long()
        return self

    def below(self, header: "Row") -> list["Row"]:
        """The rows below a header, without its repeats."""
        return [row for row in self.rows if row.number > header.number and row.cells != header.cells]

    def place(self, row: int = 0) -> str:
        parts = [self.file]
        if self.name:
            parts.append(t('sheet "{name}"', name=self.name))
        if row:
            numbered = {"row": t("row {n}"), "line": t("line {n}"), "item": t("item {n}")}
            parts.append(numbered[self.unit].format(n=row))
        return t(", ").join(parts)

    def note(self, message: str) -> None:
        self.notes.append(message)
        warn(message)

    def set_aside(self, reason: str, row: int = 0) -> None:
        self.note(t("{place} was not read: {reason}.", place=self.place(row), reason=reason))

    def error(self, message: str, row: int = 0) -> FileError:
        return FileError(f"{self.place(row)}: {message}")

    def too_long(self) -> FileError:
        message = t("there are more than {most:,} rows or {cells:,} cells. {advice}")
        return self.error(message.format(most=MAX_ROWS, cells=MAX_CELLS, advice=too_big()))


@dataclass(eq=False)
class Row:
    """A row that is not blank, numbered as a spreadsheet shows it. An empty cell is ""."""

    sheet: Sheet
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def width(self) -> int:
        return len(self.cells)

    @property
    def count(self) -> int:
        """How many of its cells are filled."""
        return len(self.filled)

    @property
    def place(self) -> str:
        return self.sheet.place(self.number)

    def at(self, column: int) -> str:
        return self.cells[column] if column < self.width else ""

    def read(self, column: int) -> str:
        """A cell whose value is needed."""
        cell = self.at(column)
        if cell in ("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"):
            raise self.error(t("a cell shows the error {cell}. Correct it and save again.", cell=cell))
        if isinstance(cell, Unreadable):
            raise self.error(cell)
        if isinstance(cell, StoredDate):
            return StoredDate(cell.removesuffix(" 00:00:00"))
        return cell

    def set_aside(self, reason: str) -> None:
        self.sheet.set_aside(reason, self.number)

    def error(self, message: str) -> FileError:
        return self.sheet.error(message, self.number)


Cells = dict[Row, str]


@dataclass(eq=False)
class SheetColumn:
    place: int
    name: str
    rows: list[Row]

    @property
    def cells(self) -> list[str]:
        return [row.at(self.place) for row in self.rows]

    def read(self) -> Cells:
        return {row: row.read(self.place) for row in self.rows}


def as_cell(value: object) -> str:
    match value:
        case Unreadable():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if not math.isfinite(value):
            return Unreadable(t("a number is infinite. Replace it with an ordinary number."))
        case int() | float():
            return StoredNumber(value)
        case date():
            return StoredDate(value)
        case [str() | int() | float() | None as only]:
            return as_cell(only)
        case list() | dict():
            return Unreadable(
                t("a list or an object stands where one value belongs. Replace it with text or a number.")
            )
    return tidy(str(value)).strip()


def columns_of(header: Row, rows: list[Row]) -> list[SheetColumn]:
    """Every column that has a name or a value. A header, unless it is empty, must be as wide as every row."""
    advice = ""
    if separator := header.sheet.separator:
        advice = t(' If a cell contains "{separator}", put the cell in double quotes.', separator=separator)
    for row in rows:
        if row.width > header.width > 0:
            message = t(
                "there are {count} cells but the header names only {named}. Give every column a header, or delete the "
                "extra cell.{advice}"
            )
            raise row.error(message.format(count=row.width, named=header.width, advice=advice))
    used = {place for row in [header, *rows] for place, cell in enumerate(row.cells) if cell}
    return [SheetColumn(place, header.at(place), rows) for place in sorted(used)]
