"""Read numbers as they are typed into cells: $1,234.50, 1.234,5, (20), 25%, 3.5k, 42 min."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from ..language import t
from ..text import UNITS, as_number, dates, numbers
from .sheets import Cells, Row, StoredNumber

Number = int | float

_MONEY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩元]|USD|SGD|EUR|GBP|CNY|RMB|CHF)"
_SCALE = r"[kKM]| ?[千万亿]+| ?(?:thousand|[mb]illion|bn)"
_DRESSED = re.compile(
    rf"'?(?P<lead>[-+]?) ?{_MONEY}? ?(?P<sign>-?)(?P<digits>[\d.,' ]*\d\.?)(?P<scale>[eE][-+]?\d\d?|{_SCALE})?"
    rf" ?(?:{_MONEY}|%)?(?P<trail>-?)",
    re.ASCII,
)
_WITH_UNIT = re.compile(r"(.*\d(?:[kKM](?= )| ?[万亿]+| (?:thousand|[mb]illion))?)( ?[^\d\s]+?)\.?")
_HOURS_AND_MINUTES = re.compile(r"(\d+) ?(?:h|hrs?|hours?|个?小时) ?(\d\d?) ?(?:m|mins?|minutes?|分钟?)?")
_OTHER_UNIT = re.compile(r" [A-Za-z/]+| ?(?:°[CF]?|℃|m|(?![号月日楼班级点])[一-鿿]{1,2})")  # "hats" is in no list
_STYLES = {  # by decimal mark
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d*)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d+)(?:,\d+)?"),
}


def is_missing(cell: str) -> bool:
    return cell.lower() in ("", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null")


@lru_cache(maxsize=4096, typed=True)
def readings(cell: str) -> dict[str, Number]:
    """A cell's value under each decimal mark that fits it. Empty if it is not a number."""
    if isinstance(cell, StoredNumber):
        return dict.fromkeys(_STYLES, as_number(Fraction(cell)))
    if len(cell) > 100 or re.search("[²³¹]", cell):
        return {}
    if cell.isdecimal():
        return dict.fromkeys(_STYLES, int(cell))
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").replace("’", "'")
    match = _DRESSED.fullmatch(f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text)
    if not match:
        return {}
    sign = -1 if "-" in match["lead"] + match["sign"] + match["trail"] else 1
    scale = numbers("1" + match["scale"])[0].exact if match["scale"] else 1
    found = {}
    for mark, style in _STYLES.items():
        if style.fullmatch(match["digits"]):
            digits = re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(mark, ".")
            found[mark] = as_number(sign * Fraction(digits) * scale)
    return found


@lru_cache(maxsize=4096, typed=True)
def split_unit(cell: str) -> tuple[str, str]:
    """Split "42 min" into "42" and "min". A label such as "3 March", "9 am", "12B" or "3号线" stays whole."""
    if len(cell) > 100:
        return cell, ""
    if readings(cell):
        sign = re.search(f"{_MONEY}|%", cell)
        return cell, sign[0].lower() if sign else ""
    if hours := _HOURS_AND_MINUTES.fullmatch(cell):
        return str(int(hours[1]) * 60 + int(hours[2])), "min"
    match = _WITH_UNIT.fullmatch(cell)
    if not match or re.fullmatch(r" ?(?:[A-Z]|[ap]m|[AP]M)", match[2]):
        return cell, ""
    unit = match[2].strip().lower()
    is_unit = unit in UNITS or (_OTHER_UNIT.fullmatch(match[2]) and not dates(cell))
    return (match[1], unit) if is_unit else (cell, "")


@lru_cache(maxsize=256)
def conversion(unit: str, wanted: str) -> Fraction | None:
    """What turns an amount in one unit into the other, or None if they measure different things."""
    if not unit or _singular(unit) == _singular(wanted):  # 1 box, 2 boxes
        return Fraction(1)
    unit, wanted = ("min" if name in ("m", "分") else name for name in (unit, wanted))  # beside another time
    if unit in UNITS and wanted in UNITS and UNITS[unit][0] == UNITS[wanted][0]:
        return Fraction(str(UNITS[unit][1])) / Fraction(str(UNITS[wanted][1]))
    return None


def _singular(unit: str) -> str:
    return re.sub("(?<=...)e?s?$", "", unit)


def read_numbers(cells: Cells) -> dict[Row, Number]:
    """The values of those of a column's cells that are numbers."""
    found, mark = {}, ""
    for row, cell in cells.items():
        values = set(readings(cell).values())
        if len(values) > 1:
            mark = mark or _decimal_mark(row, cells)
            found[row] = readings(cell)[mark]
        elif values:
            found[row] = values.pop()
    return found


def _decimal_mark(doubtful: Row, cells: Cells) -> str:
    """What 1.234 means is settled by the other numbers in its column, or else in its file."""
    separator = doubtful.sheet.separator
    marks = _marks(cells.values())
    if not marks and separator in (";", "\t"):
        marks = _marks(cell for row in cells for cell in row.cells)
    if not marks and separator != ";":
        return "."
    if len(marks) == 1:
        return marks.pop()
    small, large = sorted(readings(cells[doubtful]).values(), key=abs)
    message = t(
        '"{cell}" could mean {large} or {small}, and the other numbers do not settle it. Write {large} for the first, '
        "or {small:.4f} for the second."
    )
    raise doubtful.error(message.format(cell=cells[doubtful], large=large, small=small))


def _marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks shown by numbers that can be read only one way."""
    return {mark for values in map(readings, cells) if len(values) == 1 for mark in values}
