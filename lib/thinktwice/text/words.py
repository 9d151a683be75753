"""The units, scales and names of days in words.toml, ready for look-up."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..datafiles import read_toml

WORDS = read_toml(Path(__file__).with_name("words.toml"))
SCALES: dict[str, int] = WORDS["scales"]
UNITS: dict[str, tuple[str, float]] = {
    name: (measure, size) for measure, units in WORDS["units"].items() for size, *names in units for name in names
}
HAN = "[\u4e00-\u9fff]"


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases that fits. English ones match whole words only."""
    ordered = sorted(phrases, key=len, reverse=True)
    english = "|".join(re.escape(p).replace(r"\ ", "[ -]") for p in ordered if re.match("[A-Za-z]", p))
    other = "|".join(re.escape(p) for p in ordered if not re.match("[A-Za-z]", p))
    return f"(?:(?<![A-Za-z])(?i:{english or '(?!)'})(?![A-Za-z])|{other or '(?!)'})"
