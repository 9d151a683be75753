"""Numbers in a text, in digits or in words, with their signs, scales and units."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from .spans import MARKER, Span, fold
from .words import SCALES, SMALL, UNITS, any_of

_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_DIGITS = {c: n for n, c in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
_UNIT = re.compile(rf"\**[ -]?(?:separate )?({any_of(UNITS)})")
_BIG = any_of(word for word in SCALES if word.isascii())
_HAN_SCALE = r"(?:[十百万亿]|千(?![克米瓦卡焦]))"  # 千克 is a unit, not a thousand
_ZH = rf"[零〇一二两三四五六七八九十](?:[零〇一二两三四五六七八九]|{_HAN_SCALE}){{0,30}}"
_NUMBER = re.compile(
    r"(?P<minus>(?<![A-Za-z\d%)-])-(?=[$€£¥￥]?\d)|\b(?i:minus|negative) |负|零下)?(?P<money>[$€£¥￥])?"
    r"(?:(?<![A-UW-Za-uw-z\d])(?<![A-Za-z]{2})(?<!\d\.)"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3}){1,30}(?!\d)|\d{1,300})(?:\.\d{1,60})?"
    rf"(?!\.?\d)(?: ?{_BIG}| ?{_HAN_SCALE}{{1,3}}(?!分))?)(?P<millions>M\b)?"
    rf"|(?P<english>(?:{any_of(SMALL)}|\b[Aa](?= (?:hundred|thousand|million|dozen)))"
    rf"(?:(?:[ -]|(?<=hundred) and ){_BIG}"
    rf"|(?:(?<=ty)[ -]|(?:(?<=hundred)|(?<=thousand)|(?<=million)) (?:and )?){any_of(SMALL)}){{0,20}})"
    rf"|(?P<times>{any_of(_TIMES)})(?! again| more| the| it| we)"
    rf"|(?P<percent>百分之)?(?<![张李王赵孙钱刘陈吴郑期第统唯])"
    rf"(?P<chinese>{_ZH}(?:点[零一二三四五六七八九]{{1,9}}[万亿]{{0,2}})?))"
)
_PIECE = re.compile(r"[\d,.]+|[a-z]+|\S")
# Chinese numerals also spell ordinary words, so one counts only if it is large or counts something.
_LARGE = re.compile(".[十百千万亿]|十[一二三四五六七八九]")
_COUNTER = re.compile("[个名位人件台起条项家份笔单例场批辆张款门所倍处间套篇轮]")


@dataclass(frozen=True)
class Number:
    """A number in a text. `span` covers the number with its sign, and `end` is where its unit ends."""

    value: float
    span: Span
    unit: str
    end: int

    def same_amount(self, other: "Number") -> bool:
        """Whether both name one amount, as 1.2 s and 1200 ms do. A bare number fits any unit."""
        if not (self.unit and other.unit):
            return math.isclose(self.value, other.value)
        (mine, my_size), (theirs, their_size) = UNITS[self.unit], UNITS[other.unit]
        return mine == theirs and math.isclose(self.value * my_size, other.value * their_size)


def numbers(text: str) -> list[Number]:
    """The numbers in a text, in digits or in words. List numbers and codes such as P99 are left out."""
    text = MARKER.sub(lambda marker: " " * len(marker[0]), fold(text))
    result: list[Number] = []
    for found in _NUMBER.finditer(text):
        after = _UNIT.match(text, found.end())
        unit, end = (after[1].lower().replace("-", " "), after.end()) if after else ("", found.end())
        if found["times"]:
            value, unit, end = Fraction(_TIMES[found["times"].lower()]), "times", found.end()
        elif not found["chinese"]:
            value = spelled(found["digits"] or found["english"]) * (10**6 if found["millions"] else 1)
        elif found["percent"] or unit or _COUNTER.match(text, end) or _LARGE.search(found["chinese"]):
            value, unit = spelled(found["chinese"]), "%" if found["percent"] else unit
        else:
            continue
        start = found.start() + len(found["minus"] or "") + len(found["money"] or "")
        # Straight after another number, as in "3天-5天" or "ten minus five", it is not a sign.
        gap = text[result[-1].end : found.start()] if result else None
        if found["minus"] and gap != "" and (gap, found["minus"]) != (" ", "minus "):
            value, start = -value, found.start()
        unit = found["money"] or unit
        if abs(value) < 1e300:
            result.append(Number(float(value), (start, found.end()), unit if unit in UNITS else "", end))
    return result


def spelled(text: str) -> Fraction:
    """Add up digits, number words and scales: "1.5万", "two hundred and six", "三万五千"."""
    groups: list[Fraction] = []  # finished parts, largest first
    current, scale, place = Fraction(0), 1, Fraction(0)
    pieces = _PIECE.findall(text.lower())
    for piece in pieces:
        if piece in SCALES:
            scale = SCALES[piece]
            while groups and groups[-1] < scale:
                current += groups.pop()
            groups.append((current or 1) * Fraction(scale))
            current = place = Fraction(0)
        elif piece in ("point", "点"):
            place = Fraction(1, 10)
        elif place:
            current, place = current + (_DIGITS | SMALL)[piece] * place, place / 10
        elif piece in _DIGITS:
            current = current * 10 + _DIGITS[piece]
        elif piece[-1].isdigit():
            current += Fraction(piece.replace(",", ""))
        else:
            current += SMALL.get(piece, 0)
    if len(pieces) > 2 and pieces[-2] in "百千万亿" and len(pieces[-1]) == 1:
        current *= scale // 10  # 三万五 is short for 三万五千
    return sum(groups, current)
