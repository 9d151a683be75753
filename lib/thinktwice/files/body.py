"""Find a table's header and its records, by the types of their cells."""

import re
from functools import lru_cache
from statistics import median_low, mode

from ..language import t
from ..text import UNITS
from .numerals import Number, is_missing, readings, split_unit
from .sheets import Row, Sheet
from .totals import SUMMARY, Entry, find_totals

NUMBER, WORDS = "number", "words"
_DATE = re.compile(r"\d{1,4}(?:[-/:年月]\d\d?(?!\d)|\.\d\d?\.\d)")
_FIGURES = r"(?: ?[(（][^|]*)?[:：]?\|(?:(?:\d[^|]*|[^a-z|\d][^a-z|]*)\|)+"
_SUMMARY = re.compile(rf"(?:{SUMMARY}){_FIGURES}", re.IGNORECASE)
_BELOW_SUMMARY = re.compile(rf"(?:max|min|count){_FIGURES}", re.IGNORECASE)  # on its own, Max may be a person


@lru_cache(maxsize=4096, typed=True)
def _type(cell: str) -> str:
    """A number, words, or the shape of a date or a code: "T-17" has the shape "a-0"."""
    if readings(split_unit(cell)[0]):
        return NUMBER
    if _DATE.match(cell) or re.fullmatch(r"[\w#-]{0,12}\d", cell, re.ASCII):
        return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", cell))
    return WORDS


def _types(rows: list[Row]) -> dict[int, str]:
    """The usual type of each column that does not hold words."""
    found: dict[int, list[str]] = {}
    for row in rows[:200]:
        if row.count > 1:
            for column, cell in enumerate(row.cells):
                if not is_missing(cell):
                    found.setdefault(column, []).append(_type(cell))
    usual = {column: mode(sorted(types, key=WORDS.__eq__)) for column, types in found.items()}
    return {column: name for column, name in usual.items() if name != WORDS}


def _is_words(row: Row) -> bool:
    """A year can head a column."""
    cells = [cell for cell in row.filled if not re.fullmatch(r"(?:19|20)\d\d", cell)]
    return not any(readings(cell) or _DATE.match(cell) for cell in cells)


def split_table(sheet: Sheet) -> tuple[Row, list[Row]]:
    """The header, which is empty if the table has none, and the rows below it."""
    rows = sheet.rows
    if sheet.keyed:
        return rows[0], rows[1:]
    place = _header_place(rows)
    if place is None:
        return Row(sheet, 0, []), rows
    header = rows[place]
    for upper in range(max(place - 1, 0), min(place + 1, len(rows) - 2)):
        if _is_two_rows(rows[upper], rows[upper + 1], _types(rows[upper + 2 :])):
            header, place = _merged(rows[upper], rows[upper + 1]), upper
            sheet.note(t("{place} and the next were read as a header of two rows.", place=rows[upper].place))
            break
    for row in rows[:place]:
        row.set_aside(t("it is above the header"))
    return header, sheet.below(header)


def _header_place(rows: list[Row]) -> int | None:
    """A row of words after a title block and a blank row, or else at the top of the wide rows."""
    for place, (above, row, below) in enumerate(zip(rows[:5], rows[1:], rows[2:], strict=False), 1):
        numeric = [column for column, cell in enumerate(below.cells) if readings(cell)]
        is_first = numeric and not any(readings(other.at(column)) for other in rows[:place] for column in numeric)
        if above.number + 1 < row.number and is_first and _is_words(row) and row.count >= below.width:
            return place
    widths = [row.count for row in rows]
    least = min(2, max(widths))
    usual = max(median_low(widths[len(widths) // 2 :]), least)
    start = next(place for place, width in enumerate(widths) if width >= usual)
    return next((place for place in range(start, -1, -1) if widths[place] >= least and _is_words(rows[place])), None)


def _is_two_rows(upper: Row, lower: Row, types: dict[int, str]) -> bool:
    """Whether a name in the upper row spans columns of numbers, which the lower row tells apart."""
    if upper.number + 1 < lower.number or upper.width == 1 or not (_is_words(upper) and _is_words(lower)):
        return False
    lacks_name = any(name and not lower.at(column) for column, name in enumerate(upper.cells))
    repeats_name = any(len(set(row.filled)) < row.count for row in (upper, lower))
    spanned = [column for column in types if column and upper.at(column) in ("", upper.at(column - 1))]
    return (lacks_name or repeats_name) and not all(is_missing(lower.at(column)) for column in spanned)


def _merged(upper: Row, lower: Row) -> Row:
    names, over = [], ""
    for column in range(max(upper.width, lower.width)):
        over = upper.at(column) or over
        names.append(" ".join(dict.fromkeys([over, lower.at(column)])).strip())
    return Row(lower.sheet, lower.number, names)


def is_unit(cell: str) -> bool:
    return cell.lower() in UNITS or bool(re.fullmatch(r"[(\[（]\D*[)\]）]|-", cell))


def without_units(sheet: Sheet, rows: list[Row]) -> tuple[Row, list[Row]]:
    """A first row holds units if it has only words, and over the numbers these are known units or all differ."""
    if len(rows) > 1 and _is_words(first := rows[0]):
        words = [first.at(column) for column in _types(rows[1:]) if not is_missing(first.at(column))]
        is_known = any(map(is_unit, words)) or all(map(is_unit, first.filled))
        is_distinct = len(words) == len(set(words)) > 1 and set(map(_type, words)) == {WORDS}
        if is_known or is_distinct:
            first.set_aside(t("it holds units"))
            return first, rows[1:]
    return Row(sheet, 0, []), rows


def without_summaries(rows: list[Row]) -> list[Row]:
    """Leave out the rows at the foot that say no more than "Total" or "Median", and a figure."""
    foot = len(rows)
    for place in range(len(rows) - 1, 0, -1):
        text = "".join(f"{cell}|" for cell in rows[place].filled)
        if _SUMMARY.fullmatch(text):
            foot = place
        elif not _BELOW_SUMMARY.fullmatch(text):
            break
    for row in rows[foot:]:
        row.set_aside(t("it holds totals"))
    return rows[:foot]


def without_labels(header: Row, rows: list[Row]) -> list[Row]:
    """Leave out a group's label or a footnote, none of whose cells has the type of its column."""
    types = _types(rows)
    fitting = {row for row in rows if any(_type(row.at(column)) == name for column, name in types.items())}
    names = {row.at(0) for row in fitting or rows if row.count > 1}
    end = max((row.number for row in fitting or rows), default=0)
    kept: list[Row] = []
    for row in rows:
        text = row.filled[0]
        is_alone = row.width == 1 and names and text not in names
        is_footnote = kept and row.number > max(end, kept[-1].number + 1)
        is_label = is_alone and (0 in types or header.width > 2 or re.search(r"[:：.。]|^[*#]", text))
        if row not in fitting and (is_label or (is_footnote and row.at(0) not in names)):
            row.set_aside(t('"{text}" looks like a label or a note, not a record', text=text[:40]))
        else:
            kept.append(row)
    return kept


def total_rows(sheet: Sheet, rows: list[Row], numbers: dict[int, dict[Row, Number]]) -> list[Row]:
    """The rows that add up others. `numbers` holds the numbers of each column."""
    numbers = {column: values for column, values in numbers.items() if any(values.values())}
    if not numbers:
        return []
    types = _types(rows)
    labels = [column for column in range(max(row.width for row in rows)) if not column or column not in numbers]
    usual = [column for column in labels if sum(bool(row.at(column)) for row in rows) >= 0.6 * len(rows)]
    entries = []
    for row in rows:
        is_plain = any(_type(row.at(column)) == types.get(column) for column in labels)
        stands_out = not is_plain and any(not row.at(column) or column in types for column in usual)
        figures = [values.get(row, 0) for values in numbers.values()]
        entries.append(Entry(row, " ".join(map(row.at, labels)), figures, stands_out, is_plain))
    totals, doubtful = find_totals(entries)
    for entry in doubtful:
        doubt = t("{place} was kept, but it may be a total. If it is, delete it.", place=entry.row.place)
        sheet.note(doubt)
        sheet.doubts.append(doubt)
    for entry in totals:
        entry.row.set_aside(t("it sums up other rows. If it is a record, move it among them"))
    return [entry.row for entry in totals]
