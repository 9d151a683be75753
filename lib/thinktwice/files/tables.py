"""Load a table with any columns, such as an incident log."""

import re
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from statistics import median_low, mode

from ..errors import FileError
from ..language import t
from ..text import UNITS, any_of, as_number
from .items import Source, Table
from .numerals import Number, conversion, is_missing, read_numbers, readings, split_unit
from .reading import choose_a_sheet, read_sheets
from .sheets import Cell, Row, Sheet

_Column = tuple[Sheet, list[Row], int]  # one sheet's part of a column
# "minutes", "Delay (min)" or "delay_ms", but not "delay_this_week"
_HEADER_UNIT = re.compile(rf"(?:^|[(（\[_]|\bin )(?!(?:day|week|month|year)\b)({any_of(UNITS)})[)）\]]?$")


def load_table(path: Source, *, sheet: str | None = None) -> Table:
    """Read a table. A column that is mostly numbers holds numbers, with None for its gaps; any other holds text."""
    sheets = read_sheets(path, sheet, "table")
    chosen = [s for s in sheets if sum(len(row.filled) > 1 for row in s.rows) > 1] or sheets
    parts = [_columns(found) for found in chosen]
    if any(part.keys() != parts[0].keys() for part in parts):
        raise FileError(
            t("{file}: its sheets have different columns. {advice}", file=sheets[0].file, advice=choose_a_sheet(chosen))
        )
    for skipped in sheets:
        if skipped not in chosen:
            skipped.set_aside(0, t("it holds no table"))
    names = tuple(parts[0])
    columns, units = zip(*(_values(name, [part[name] for part in parts]) for name in names), strict=True)
    return Table(
        names,
        tuple(dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)),
        set_aside=tuple(note for found in sheets for note in found.notes),
        units={name: unit for name, unit in zip(names, units, strict=True) if unit},
    )


def _columns(sheet: Sheet) -> dict[str, _Column]:
    header, rows = _split(sheet)
    if not rows:
        raise sheet.error(0, t("there is a header but nothing below it. Add at least one row."))
    columns: dict[str, _Column] = {}
    for column in range(max(len(row.cells) for row in [header, *rows])):
        name = " ".join(sheet.text(header, column).split())
        if name in columns:
            raise sheet.error(header.number, t('two columns are named "{name}". Rename one of them.', name=name))
        if name or any(row.at(column) != "" for row in rows):
            columns[name or f"column {column + 1}"] = (sheet, rows, column)
    return columns


def _split(sheet: Sheet) -> tuple[Row, list[Row]]:
    """The header, which is empty if the table has none, and the rows of data."""
    rows = list(sheet.rows)
    if sheet.keyed:
        return rows[0], rows[1:]
    if sheet.listed:
        return Row(0, ()), rows
    for index, (above, row, below) in enumerate(zip(rows[:5], rows[1:], rows[2:], strict=False)):
        if above.number + 1 < row.number and _heads_numbers(rows[: index + 1], row, below):
            return row, sheet.body(row)  # a title block, a blank row, then the header
    widths = [len(row.filled) for row in rows]
    usual = max(median_low(widths[len(widths) // 2 :]), min(2, max(widths)))
    start = next(index for index, width in enumerate(widths) if width >= usual)
    for row in (rows[start], *reversed(rows[:start])):
        if len(row.filled) >= min(2, usual) and not any(map(_is_data, row.filled)):
            return row, sheet.body(row)
    return Row(0, ()), [row for row in rows[:start] if any(map(_is_data, row.filled))] + rows[start:]


def _heads_numbers(above: list[Row], row: Row, below: Row) -> bool:
    """Whether a row of words has numbers below it in a column that has none above."""
    if any(_is_data(cell) or is_missing(cell) for cell in row.cells) or len(row.cells) < len(below.cells):
        return False
    numeric = [column for column, cell in enumerate(below.cells) if readings(cell)]
    return bool(numeric) and not any(readings(other.at(column)) for other in above for column in numeric)


def _is_data(cell: Cell) -> bool:
    """Whether a cell is a number or a date. A year can head a column."""
    if re.fullmatch(r"(?:19|20)\d\d", str(cell)):
        return False
    return isinstance(cell, date) or bool(readings(cell) or re.match(r"\d{1,4}[-/.:]\d\d?\b", str(cell)))


def _values(name: str, parts: list[_Column]) -> tuple[list[Number | str | None], str]:
    """A column's values and their unit. In a column of numbers, any other cell is set aside as None."""
    places = [(sheet, row, column) for sheet, rows, column in parts for row in rows]
    cells = [sheet.cell(row, column) for sheet, row, column in places]
    bare, units = zip(*map(split_unit, cells), strict=True)
    unit = mode([own for own in units if own] or [""])
    stated = "".join(_HEADER_UNIT.findall(name.lower()))
    unit = stated if unit and conversion(unit, stated) else unit
    factors = [conversion(own, unit) if readings(number) else None for number, own in zip(bare, units, strict=True)]
    if not _is_numeric(cells, factors):
        return [sheet.text(row, column) or None for sheet, row, column in places], ""
    numbers: list[Number | None] = []
    for sheet, rows, _ in parts:
        numbers += read_numbers(sheet, rows, bare[len(numbers) : len(numbers) + len(rows)])
    first = parts[0][0]
    if unit and unit != stated and any(factor and not own for factor, own in zip(factors, units, strict=True)):
        first.note(t('Under "{column}", numbers with no unit were read as {unit}.', column=name, unit=unit))
    if gaps := [place for place, factor in zip(places, factors, strict=True) if factor is None]:
        first.note(_about_gaps(name, gaps))
    return [_converted(number, factor) for number, factor in zip(numbers, factors, strict=True)], unit


def _is_numeric(cells: Sequence[Cell], factors: list[Fraction | None]) -> bool:
    """Whether numbers are at least as many as the different words beside them, and none is a code such as 007."""
    count = sum(factor is not None for factor in factors)
    others = [cell for cell, factor in zip(cells, factors, strict=True) if factor is None and not is_missing(cell)]
    is_code = any(isinstance(cell, str) and re.fullmatch(r"0\d+", cell) for cell in cells)
    return not is_code and count >= max(2 if others else 1, len(set(others)), len(others) / 3)


def _converted(number: Number | None, factor: Fraction | None) -> Number | None:
    if number is None or factor is None:
        return None
    return number if factor == 1 else as_number(Fraction(str(number)) * factor)


def _about_gaps(name: str, gaps: list[tuple[Sheet, Row, int]]) -> str:
    cells = []
    for sheet, row, column in gaps[:5]:
        text = sheet.text(row, column)[:30]
        place = sheet.place(row.number).removeprefix(f"{sheet.file}, ")
        cells.append(f'"{text}" ({place})' if text else t("blank") + f" ({place})")
    return t(
        '{place}: {count:,} of the cells under "{column}" were set aside, and count in no figure: {cells}.',
        place=gaps[0][0].file,
        count=len(gaps),
        column=name,
        cells=", ".join(cells) + (", …" if gaps[5:] else ""),
    )
