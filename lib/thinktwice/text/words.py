"""The units, scales and names of days in words.toml, ready for look-up."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..datafiles import read_toml

_DATA = read_toml(Path(__file__).with_name("words.toml"))
HAN = "[\u4e00-\u9fff]"


def _entries(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in text.split()]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases that fits. English ones match whole words only."""
    ordered = sorted(phrases, key=len, reverse=True)
    english = "|".join(re.escape(p).replace(r"\ ", "[ -]") for p in ordered if re.match("[A-Za-z]", p))
    other = "|".join(re.escape(p) for p in ordered if not re.match("[A-Za-z]", p))
    return f"(?:(?<![A-Za-z])(?i:{english or '(?!)'})(?![A-Za-z])|{other or '(?!)'})"


WEEKDAYS, MONTHS = _entries(_DATA["weekdays"]), _entries(_DATA["months"])
RELATIVE_DATES = {phrase: name for name, text in _DATA["relative_dates"].items() for phrase in _entries(text)}
SMALL = {word: n for n, word in enumerate(_entries(_DATA["small_numbers"]))}
SMALL |= {word: 20 + 10 * n for n, word in enumerate(_entries(_DATA["tens"]))}
SCALES: dict[str, int] = _DATA["scales"]
UNITS: dict[str, tuple[str, float]] = {
    name: (measure, size)
    for measure, units in _DATA["units"].items()
    for size, names in units
    for name in _entries(names)
}
