"""What people type in place of markup: bullets, titles, and lines wrapped by hand. No parser knows these."""

import re
from collections.abc import Sequence

from ..text import HAN, MARKER, dates, length, numbers

STOPS, COLONS = tuple(".!?;。！？；"), tuple(":：—")
ANSWER = r"【(?:参考)?答案?】|(?:A|Ans|(?:Correct |Final )?[Aa]nswer|ANSWER|(?:参考|正确)?答案|答) ?[:：]"
WORKING = r"【(?:解析|详解|分析|解答)】|(?:Solution|Explanation|解析|解答?) ?[:：]"
NEGATION = re.compile(
    r"(?i)\b(?:not|never|no(?= \w)|cannot|prohibited|forbidden|banned)\b|n['’]t|[不禁勿]|[违違][规規]"
)
_BULLET = re.compile(
    r"[-*+–—]\s|[•·●○▪◦‣\uf0b7\x7f①-⑳]|[(（]?\d{1,3}[)）、]|\d{1,3}[.．](?!\d)"
    r"|\(?(?:[A-Za-z]|[ivx]{1,4})\)\s|[A-Ea-h][.．](?= |[^\W_a-zA-Z])|[（(]?[A-E][)）、]"
    r"|[（(]?[一二三四五六七八九十]{1,3}[、）)]|第[\d一二三四五六七八九十百]{1,5}条"
    r"|(?:Q|Question|Problem|Rule|Fact|问题?|题目) ?\d{0,3}[:：]|Q\d{1,3}[.)]|(?P<outline>\d{1,2}(?:\.\d{1,2})+\.?)"
)
_COUNTING = {"I": r"\b[ivx]+\b", "a": r"\b[A-Za-z]\b", "1": r"[\d①-⑳]+", "一": "[一二三四五六七八九十百]+"}
_UNFINISHED = re.compile(r"(?:[,，、\xad]|\w-|\b(?:the|an?|by|of|to|and|or|with|for))$")
# A hyphen before a word's ending, as in "equip-ment", is there only because the line was full.
_BROKEN_WORD = re.compile(r"\xad\s*|-\n(?=[a-z]?(?:ment|[ts]ion|ing|ed|er|ly|ness|[ai]ble|[ae]nce|ity|ous|ive)s?\b)")
_NO_SPACE = re.compile(rf"(?<=\w-)\n(?!and |or )|(?<={HAN}|[，、。])\n(?={HAN})")


def split_bullet(line: str) -> tuple[str, str]:
    """A line's bullet or number, if it has one, and its words."""
    bullet = _BULLET.match(line)
    if not bullet or (bullet["outline"] and MARKER.sub("", line, count=1) == line):  # 1.5 m apart
        return "", line
    return bullet[0].strip(), line[bullet.end() :].strip()


def kind_of(bullet: str) -> str:
    """What the bullets of one list share: (a) and (b) are of one kind, and (i) or 1. of another."""
    for kind, marks in _COUNTING.items():
        if re.search(marks, bullet):
            return re.sub(marks, kind, bullet)
    return bullet


def could_be_title(line: str) -> bool:
    """Whether a line is short, not a sentence, and gives no amount (a week or a year is none)."""
    if len(line) > 200 or length(line) > 12 or line.endswith(STOPS + COLONS):
        return False
    is_sum = re.search(r"[=+×÷]|\d ?\* ?\d|^[\W\d]*$", line)
    return not is_sum and all(number.unit in ("", "周", "年") for number in numbers(line))


def says_something(line: str) -> bool:
    """Whether a line counts or forbids something, and so is a fact or a rule that only lacks its stop."""
    for _, (start, end) in reversed(dates(line)):
        line = line[:start] + line[end:]
    return bool(NEGATION.search(line) or re.search(r"(?<![Ww]eek )(?<![\dA-Za-z第])\d{1,3} ?[^\W\d]", line))


def is_name(line: str) -> bool:
    return could_be_title(line) and not says_something(line)


def opens_an_item(line: str) -> bool:
    return bool(split_bullet(line)[0] or re.match(rf"\**(?:{ANSWER}|{WORKING}|[【☐☑☒])", line))


def runs_on(last: str, ahead: list[str], full: int = 30) -> bool:
    """Whether a sentence goes on in the lines ahead. A line that was wrapped has at least `full` characters."""
    if not last or not ahead[0] or last.rstrip('*_"”’').endswith(STOPS + COLONS) or opens_an_item(ahead[0]):
        return False
    both_small = last[0].islower() and len(last) < 30 and not ahead[0].endswith(STOPS)  # a list with no capitals
    if _UNFINISHED.search(last[-10:]) or (ahead[0][0].islower() and not both_small):
        return True
    for line in ahead:  # full lines lead up to a stop
        if len(last) < max(full, 0.8 * len(line)) or len(last.encode()) < 40 or opens_an_item(line):
            return False
        if re.search(r"[.!?](?!\S)|[。！？]", line):
            return True
        last = line
    return False


def unwrapped(text: str) -> str:
    text = "\n".join(line.strip() for line in text.split("\n"))
    return " ".join(_NO_SPACE.sub("", _BROKEN_WORD.sub("", text)).split())


def under(above: Sequence[str], text: str) -> str:
    """Words after their headings and lead-ins, as in "Not OK: Run indoors" or "Swimmers may not dive"."""
    for outer in reversed(above):
        runs_in = text[:1].islower() and NEGATION.search(outer[-5:])
        if outer.endswith(STOPS + COLONS) or runs_in:
            text = f"{outer} {text}"
        else:
            text = f"{outer}{'：' if re.search(HAN, outer) else ':'} {text}"
    return text
