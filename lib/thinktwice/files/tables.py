"""Load a table with any columns, such as an incident log."""

import re
from dataclasses import dataclass
from fractions import Fraction
from statistics import mode

from ..errors import FileError
from ..language import t
from ..text import UNITS, any_of, as_number
from .body import split_table, total_rows, without_labels, without_summaries, without_units
from .headers import rank
from .items import Source, Table
from .numerals import Number, conversion, is_missing, read_numbers, readings, split_unit
from .opening import first_five
from .reading import choose_a_sheet, read_sheets
from .sheets import Cells, Row, Sheet, columns_of

# "minutes", "Delay (min)" or "seconds_to_close", but not "delay_this_week" or "Men's"
_HEADER_UNIT = re.compile(rf"(?<!['’])(?!(?:day|week|month|year|time)\b|min \w|周|年(?!\W)){any_of(UNITS)}")
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?")


@dataclass(frozen=True)
class _Field:
    """A column of the table that is being made. Its cells may come from several sheets."""

    name: str
    unit: str  # from a row of units
    cells: Cells


def load_table(path: Source, *, sheet: str | None = None) -> Table:
    """Read a table. A column that is mostly numbers holds numbers, with None for its gaps; any other holds text."""
    sheets = read_sheets(path, sheet, "table")
    chosen = [found for found in sheets if sum(row.count > 1 for row in found.rows) > 1] or sheets
    first = chosen[0]
    fields, *others = [_fields(found) for found in chosen]
    for other in others:
        if other.keys() != fields.keys():
            message = t("{file}: its sheets have different columns. {advice}")
            raise FileError(message.format(file=first.file, advice=choose_a_sheet(chosen)))
        for name, field in fields.items():
            field.cells.update(other[name].cells)
    for skipped in sheets:
        if skipped not in chosen:
            skipped.set_aside(t("it holds no table"))
    records: dict[Row, dict[str, Number | str | None]] = {}
    units = {}
    for name, field in fields.items():
        numbers, unit, notes = _numbers(field)
        for row, cell in field.cells.items():
            text = str(cell) or None
            records.setdefault(row, {})[name] = numbers.get(row) if numbers else text
        if unit:
            units[name] = unit
        for note in notes:
            first.note(note)
        if numbers:
            _note_gaps(first, field, numbers)
    return Table(
        tuple(fields),
        tuple(records.values()),
        set_aside=tuple(note for found in sheets for note in found.notes),
        units=units,
        source=first.file,
        doubts=tuple(doubt for found in sheets for doubt in found.doubts),
    )


def _fields(sheet: Sheet) -> dict[str, _Field]:
    """A sheet's columns, with the cells of its records and of no other row."""
    header, rows = split_table(sheet)
    units, rows = without_units(sheet, rows)
    if not sheet.keyed:
        rows = without_labels(header, rows)
    rows = without_summaries(rows)
    if not rows:
        raise sheet.error(t("there is a header but nothing below it. Add at least one row."))
    fields: dict[str, _Field] = {}
    numbers = {}
    for column in columns_of(header, rows):
        place = column.place
        name = _unused(" ".join(header.read(place).split()) or f"column {place + 1}", fields)
        fields[name] = _Field(name, units.read(place).strip("()[]（）-").lower(), column.read())
        numbers[place] = _numbers(fields[name])[0]
    for total in total_rows(sheet, rows, numbers):
        for field in fields.values():
            del field.cells[total]
    return fields


def _unused(name: str, taken: dict[str, _Field]) -> str:
    """A second "Labels" is "Labels 2"."""
    free, count = name, 1
    while free in taken:
        count += 1
        free = f"{name} {count}"
    return free


def _numbers(field: _Field) -> tuple[dict[Row, Number], str, list[str]]:
    """A column's numbers, their unit, and what the user should know. A column of text has no numbers and no unit."""
    stated = field.unit or _header_unit(field.name)
    cells, notes = _with_durations(field, stated)
    bare, units = {}, {}
    for row, cell in cells.items():
        bare[row], units[row] = split_unit(cell)
    unit = mode([own for own in units.values() if own] or [field.unit])
    if unit and stated and conversion(unit, stated):
        unit = stated
    factors = {row: factor for row in cells if readings(bare[row]) and (factor := conversion(units[row], unit))}
    if not _is_numeric(cells, factors):
        return {}, "", notes
    if unit and unit != stated and not all(units[row] for row in factors):
        notes.append(t('Under "{column}", numbers with no unit were read as {unit}.', column=field.name, unit=unit))
    numbers = read_numbers(bare)
    return {row: _converted(numbers[row], factors[row]) for row in factors}, unit, notes


def _header_unit(name: str) -> str:
    words = re.sub(r"_|(?<=[a-z]{2})(?=[A-Z])", " ", name).lower()
    return "".join(_HEADER_UNIT.findall(words)[-1:])


def _with_durations(field: _Field, unit: str) -> tuple[Cells, list[str]]:
    """1:30 is 90 minutes, unless its column holds times of day. Those stay text."""
    name, cells = field.name, dict(field.cells)
    clocks = {row: found.groups("0") for row, cell in cells.items() if (found := _CLOCK.fullmatch(cell))}
    hours = [clock[0] for clock in clocks.values()]
    if not clocks or rank(re.sub(r"(?i)(?<=.)(?:time|时间)$", "", name), "moment"):
        return cells, []
    notes = []
    counts_seconds = re.search(r"(?i)(?<!h:)\bm+:ss", name)
    if not (unit or counts_seconds or rank(name, "duration") or max(map(int, hours)) > 24):
        if all(len(hour) == 2 for hour in hours):
            return cells, [
                t('"{column}" was read as times of day. For lengths of time, add (min) to its name.', column=name)
            ]
        notes.append(
            t('"{column}" was read as lengths of time, in minutes. For times of day, name it "time".', column=name)
        )
    for row, clock in clocks.items():
        hour, minute, second = map(int, clock)
        minutes = 60 * hour + minute + second / 60
        if counts_seconds:
            minutes /= 60
        cells[row] = f"{minutes:.6f} min"
    return cells, notes


def _is_numeric(cells: Cells, factors: dict[Row, Fraction]) -> bool:
    """Whether numbers are at least as many as the different words beside them, and none is a code such as 007."""
    others = [cell for row, cell in cells.items() if row not in factors and not is_missing(cell)]
    is_code = any(re.fullmatch(r"0\d+", cell) for cell in cells.values())
    return not is_code and len(factors) >= max(2 if others else 1, len(set(others)), len(others) / 3)


def _converted(number: Number, factor: Fraction) -> Number:
    return number if factor == 1 else as_number(Fraction(str(number)) * factor)


def _note_gaps(sheet: Sheet, field: _Field, numbers: dict[Row, Number]) -> None:
    gaps = {row: cell for row, cell in field.cells.items() if row not in numbers}
    shown = []
    for row, cell in gaps.items():
        text = f'"{cell[:30]}"' if cell else t("blank")
        place = row.place.removeprefix(sheet.file + t(", "))
        shown.append(f"{text} ({place})")
    message = t('{place}: {count:,} of the cells under "{column}" were set aside, and count in no figure: {cells}.')
    note = message.format(place=sheet.file, count=len(gaps), column=field.name, cells=first_five(shown))
    if any(gaps.values()):
        sheet.note(note)
    elif gaps:  # blanks are listed, but they are no cause for a warning
        sheet.notes.append(note)
