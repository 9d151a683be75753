"""Dates, however they are written."""

import re

from .amounts import spelled
from .spans import Span, fold
from .words import WORDS, any_of

_DAY = any_of([*WORDS["weekdays"], *WORDS["short_weekdays"]])
_MONTHS = [month[:3] for month in WORDS["months"]]
_MONTH = any_of([*WORDS["months"], *_MONTHS, "sept"])
_RELATIVE: dict[str, str] = {phrase: name for name, phrases in WORDS["relative_dates"].items() for phrase in phrases}
_DATE = re.compile(
    rf"(?P<day>{_DAY}|\b(?:Mon|Sat|Sun)\b)"
    r"|[本这下上]?(?:周|星期|礼拜)(?P<zh_day>[一二三四五六日天])(?![次个名共些直切般]|[十百千万])"
    r"|(?<!\d)\d{4}[-/](?P<m1>\d\d?)[-/](?P<d1>\d\d?)(?!\d)"
    rf"|(?P<m2>{_MONTH})\.? (?P<d2>[0-3]?\d)(?:st|nd|rd|th)?\b(?![.,]?\d|%)(?:,? 20\d\d)?"
    rf"|\b(?P<d3>[0-3]?\d)(?:st|nd|rd|th)? (?:of )?(?!may)(?P<m3>{_MONTH})(?:,? 20\d\d)?"
    r"|(?:\d{4} ?年 ?)?(?P<m4>\d\d?|十?[一二三四五六七八九十]) ?月 ?"
    r"(?P<d4>\d\d?|[一二三四五六七八九十]{1,3}) ?[日号]"
    r"|(?:(?<=by )|(?<=due )|(?<=before ))(?P<m5>\d\d?)/(?P<d5>\d\d?)\b"
    rf"|(?:(?<=by )|(?<=due )|(?<=before )|(?<=end of ))(?P<month>{_MONTH})(?!\.? \d)"
    rf"|(?P<relative>{any_of(_RELATIVE)})(?![一二三四五六日])"
)


def dates(text: str) -> list[tuple[str, Span]]:
    """Each date and its span. Spellings of one date, such as Wed and 周三, get the same name."""
    return [(_name(found), found.span()) for found in _DATE.finditer(fold(text))]


def _name(found: re.Match[str]) -> str:
    words = found[0].lower()
    if found["day"] or found["month"]:
        return words[:3]
    if found["zh_day"]:
        return str(WORDS["han_weekdays"][found["zh_day"]])
    if found["relative"]:
        return _RELATIVE.get(words.replace("-", " "), found[0])
    month, day = next(found.group(f"m{n}", f"d{n}") for n in "12345" if found[f"m{n}"])
    if month[:3].lower() in _MONTHS:
        month = str(_MONTHS.index(month[:3].lower()) + 1)
    return f"{spelled(month)}/{spelled(day)}"
