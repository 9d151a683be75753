"""Read plain text and Markdown: one item a line, or a Markdown table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..language import t
from ..text import MARKER, dates, length, numbers
from .headers import is_known
from .sheets import Sheet, collect

STOPS, COLONS = tuple(".!?;。！？；"), tuple(":：—")
_BULLET = re.compile(
    r"(?:> ?)?(?:[-*+–—]\s+(?:\[[ xX]\] )?|[•·●○▪◦‣\uf0b7\x7f①-⑳]|[(（]?\d{1,3}[)）、]|\d{1,3}[.．](?!\d)"
    r"|\(?(?:[a-z]|[ivx]{1,4})\)\s|[（(]?[一二三四五六七八九十]{1,3}[、）)]|第[\d一二三四五六七八九十百]{1,5}条"
    r"|(?:Q|Question|Problem|Rule|Fact|问题?|题目) ?\d{0,3}[:：]|(?P<outline>\d{1,2}(?:\.\d{1,2})+\.?))"
)
_ANSWER = re.compile(r"(?:A|Ans|Answer|答案?) ?[:：]", re.IGNORECASE)
_RULED = re.compile(r"[-=*_|: ]{3,}|(?:```|~~~)\w*|<!--.*-->")
_HEADING = re.compile(r"#{1,6}(?:\s|$)|\*\*[^*.?。？]+\*\*[:：]?$|【[^】]+】$")
_NEGATION = re.compile(r"(?i)\b(?:not|never|no|cannot)\b|n['’]t|[不禁勿]")


@dataclass
class _Item:
    line: int
    text: str
    bulleted: bool
    answer: str = ""


def split_bullet(line: str) -> tuple[str, str]:
    """A line's bullet or number, if it has one, and its words."""
    line = line.strip()
    bullet = _BULLET.match(line)
    if not bullet or (bullet["outline"] and MARKER.sub("", line, count=1) == line):  # 1.5 m apart
        return "", line
    return bullet[0], line[bullet.end() :].strip()


def could_be_title(line: str) -> bool:
    """Whether a line is short, unnumbered, not a sentence, and gives no amount (a week or a year is none)."""
    if len(line) > 200 or length(line) > 12 or line.endswith(STOPS + COLONS) or split_bullet(line)[0]:
        return False
    is_sum = re.search(r"[=+×÷]|\d ?\* ?\d|^[\W\d]*$", line)
    return not is_sum and all(number.unit in ("", "周", "年") for number in numbers(line))


def says_something(line: str) -> bool:
    """Whether a line counts or forbids something, and so is a fact or a rule that only lacks its stop."""
    for _, (start, end) in reversed(dates(line)):
        line = line[:start] + line[end:]
    return bool(_NEGATION.search(line) or re.search(r"(?<![Ww]eek )(?<![\dA-Za-z第])\d{1,3} ?[^\W\d]", line))


def read_lines(name: str, text: str, kind: str) -> Sheet:
    sheet = Sheet(name, unit="line")
    lines = [line.rstrip() for line in text.split("\n")]
    if any("|" in line and "---" in line and _RULED.fullmatch(line) for line in lines):
        return replace(sheet, rows=collect(sheet, _table(sheet, lines)))
    rows = collect(sheet, ((item.line, [item.text, item.answer]) for item in _items(sheet, lines, kind)))
    return replace(sheet, rows=rows[1:] if rows and is_known(rows[0].at(0)) else rows, listed=True)


def _table(sheet: Sheet, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if "|" in line and not _RULED.fullmatch(line):
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|"))
            yield number, [cell.replace("\\|", "|") for cell in cells]
        elif split_bullet(line)[0]:
            raise sheet.error(number, t("there is a list as well as a table. Keep one of them in this file."))


def _items(sheet: Sheet, lines: list[str], kind: str) -> Iterator[_Item]:
    """Each item, with its wrapped lines and its "Answer:" line. Headings and labels are not items."""
    item, label, padded = None, "", ["", *lines, "", ""]
    for number, line in enumerate(lines, 1):
        if not line or _RULED.fullmatch(line.strip()):
            continue
        bullet, words = split_bullet(line)
        last, ahead = padded[number - 1], padded[number + 1 : number + 3]
        if item and not item.answer and (answer := _ANSWER.match(words)):
            item.answer = words[answer.end() :]
        elif item and not (item.answer or bullet) and _continues(item, last, line, ahead[0], kind):
            item.text += f" {words}"
        else:
            yield from [item] if item else []
            if not bullet and _is_heading(words, ahead, kind):
                item, label = None, words.strip("#*【】:： ")
            elif not bullet and _may_be_heading(last, words, ahead, kind):
                item, label = None, words
                sheet.set_aside(number, t("it looks like a title"))
            else:
                # Under "Members must not:", a bare "Dive" would read as an order.
                keeps_label = kind == "rule" and _NEGATION.search(label)
                item = _Item(number, f"{label}: {words}" if keeps_label else words, bool(bullet))
    yield from [item] if item else []


def _continues(item: _Item, last: str, line: str, following: str, kind: str) -> bool:
    if _HEADING.match(line):
        return False
    if kind != "question":
        wrapped = line[0].isspace() or (line[0].islower() and not item.text.endswith(STOPS))
        return bool(last) and item.bulleted and wrapped
    asks, has_asked = line.endswith(("?", "？")), item.text.endswith(("?", "？"))
    if asks and item.text.endswith((".", "。")):  # a story, then its question
        return item.bulleted or bool(last and _ANSWER.match(following))
    return bool(last) and (item.text.endswith(COLONS) or (item.bulleted and not (asks and has_asked)))


def _is_heading(words: str, ahead: list[str], kind: str) -> bool:
    """Whether a line is marked as a heading, or only names what follows, as "Next week:" does."""
    underlined = re.fullmatch(r"={3,}|-{3,}", ahead[0]) and not words.endswith(STOPS)
    heads_list = split_bullet(ahead[0] or ahead[1])[0]
    introduces = (words.endswith(COLONS) and (heads_list or kind != "question")) or (heads_list and is_known(words))
    return bool(_HEADING.match(words) or underlined or introduces)


def _may_be_heading(last: str, words: str, ahead: list[str], kind: str) -> bool:
    """Whether a few words with no stop stand over a list, or open a group of whole sentences."""
    if split_bullet(ahead[0] or ahead[1])[0]:
        return could_be_title(words) and (kind == "rule" or not says_something(words))
    opens_group = not last and ahead[0].endswith(STOPS) and length(words) <= 3
    return opens_group and could_be_title(words) and not says_something(words) and not is_known(words)
