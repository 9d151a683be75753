"""The library's one number parser: digits or words, in English or Chinese, with signs, scales and units.

>>> [(number.value, number.unit) for number in numbers("Sales moved -5% to $3.5k in 两天")]
[(-5.0, '%'), (3500.0, '$'), (2.0, '天')]
"""

import math
import re
from dataclasses import dataclass, field
from fractions import Fraction

from .spans import MARKER, Span, fold
from .words import HAN, SCALES, UNITS, WORDS, any_of

_SMALL = WORDS["small_numbers"]
_HAN_DIGITS = WORDS["han_digits"]

_GROUPED = r"\d{1,3}(?:,\d{3}){1,30}|(?=\d{1,3}\ (?:0|\d{3}\ \d{3}))\d{1,3}(?:\ \d{3}){1,30}"
_DIGITS = rf"(?:(?:(?:{_GROUPED})(?!\d)|\d{{1,300}})(?:\.\d{{1,60}})?|(?<![\w.)])\.\d{{1,60}})"
_WORD = any_of(_SMALL)
_BIG = any_of(word for word in SCALES if word.isascii() and len(word) > 1)
_HAN_SCALE = r"(?:[十百万亿]|千(?![克米瓦卡焦]))"  # 千克 is a unit, not a thousand
_HAN = (
    rf"(?:[零〇一二两三四五六七八九]|{_HAN_SCALE}){{1,30}}(?:点[零一二三四五六七八九]{{1,9}}(?![十刻])[万亿]{{0,2}})?"
)
_MONEY = r"[$€£¥￥]|\b(?i:usd|sgd|eur|gbp|cny|rmb|rs)(?=\d)"
_FRACTIONS = rf"""
      (?P<under>{_HAN}|\d{{1,9}})分之(?P<over>{_HAN}|{_DIGITS})
    | (?<![\d^])(?:(?P<whole>\d{{1,9}})(?:\ |\ and\ |又))?(?P<top>{_DIGITS})\ ?/\ ?(?P<bottom>{_DIGITS})
    | (?P<count>{_WORD}|\ba)[-\ ](?P<part>{"|".join(WORDS["parts"])})s?\b
"""
_PLAIN = rf"""
      (?:(?<![A-UW-Za-uw-z\d^])(?<![A-Za-z]{{2}})(?<!\d\.)|(?<=\dx)|(?(money)|(?!)))(?:  # not in a code such as P99
        (?P<base>{_DIGITS})(?:[eE]|\ ?[×x*·]\ ?10\^)(?P<power>[-+]?\d{{1,3}})\b
      | (?P<root>\d{{1,9}})\^(?P<exponent>\d\d?)
      | (?P<digits>{_DIGITS}(?!\.?\d)
          (?:(?:\ ?{_HAN_SCALE}{{1,3}}(?!分[之位点比])(?:\d{{1,4}})?){{1,4}}|(?:\ ?{_BIG}){{1,2}}|[kKM](?![A-Za-z]))?))
    | (?P<words>(?:{_WORD}|\b[Aa]\ {_BIG})
        (?:[-\ ]{_BIG}|(?:(?<=ty)[-\ ]|(?:(?<=dred)|(?<=sand)|(?<=lion))\ (?:and\ )?){_WORD}){{0,20}}
        (?:\ point(?:\ {_WORD}){{1,9}})?)
    | (?P<times>{any_of(WORDS["times"])})(?!\ again|\ more|\ the|\ it|\ we)
    | (?<![张李王赵孙钱刘陈吴郑期第统唯])(?P<han>{_HAN})
"""
_NUMBER = {
    maths: re.compile(
        rf"""(?P<minus>(?<![A-Za-z\d%)-])-(?=(?:{_MONEY})?\.?\d)|\b(?i:minus|negative)\ |负|零下)?
        (?P<money>{_MONEY})?(?P<debt>(?(money)-|(?!)))?
        (?P<unsigned>(?P<percent>百分之)?(?P<amount>{amount}))(?P<half>\ and\ a\ half)?""",
        re.VERBOSE | re.ASCII,
    )
    for maths, amount in ((False, _PLAIN), (True, f"{_FRACTIONS}|{_PLAIN}"))
}
_PIECE = re.compile(r"[\d,. ]*\d|[A-Za-z]+|\S")
_UNIT = re.compile(rf"\**[ -]?(?:separate )?({any_of(UNITS)})")
_ANY_UNIT = re.compile(r"|%|°?[A-Za-z]+[²³]?(?:[ /][A-Za-z]+){0,2}|°|[\u4e00-\u9fff/]{1,5}")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac" + r" ?(?:\{([-\d., ]{1,40})\}|(\d))" * 2)  # \frac{3}{4} or \frac34
# Chinese numerals also spell ordinary words, so one counts only if it is large or counts something.
_LARGE = re.compile(".[十百千万亿点]|十[一二三四五六七八九]")
_COUNTER = re.compile("[个名位人件台起条项家份笔单例场批辆张款门所倍处间套篇轮只本块岁斤升瓶箱盒支颗棵页杯袋包朵种]")


@dataclass(frozen=True)
class Number:
    """A number in a text. `span` covers the number with its sign. With its unit, it runs from `start` to `end`."""

    value: float
    span: Span
    unit: str
    start: int
    end: int
    exact: Fraction = field(default=Fraction(0), compare=False, repr=False)  # the value, before a float rounds it

    def same_amount(self, other: "Number") -> bool:
        """Whether both name one amount, as 1.2 s and 1200 ms do. A bare number fits any unit."""
        if not (self.unit and other.unit):
            return math.isclose(self.value, other.value)
        (mine, my_size), (theirs, their_size) = UNITS[self.unit], UNITS[other.unit]
        return mine == theirs and math.isclose(self.value * my_size, other.value * their_size)


def numbers(text: str, *, maths: bool = False) -> list[Number]:
    """The numbers in a text. List numbers and codes such as P99 are left out.

    With `maths`, the text is a sum and not a report: 3/4 is one number, and no line opens with a list number.
    """
    text = fold(text)
    if not maths:
        text = MARKER.sub(lambda marker: " " * len(marker[0]), text)
    result: list[Number] = []
    for found in _NUMBER[maths].finditer(text.replace("–", "-")):
        unit, end = _unit(found, text)
        value = _value(found.groupdict())
        if value is None or (found["han"] and not _counts(found, bool(unit), maths)):
            continue
        start = found.start("unsigned")
        if found["debt"] or (found["minus"] and not (result and _joins(result[-1], found, maths))):
            value, start = -value, found.start()
        if unit not in UNITS:
            unit = ""
        rounded = math.inf
        if abs(value) < 1e300:
            rounded = float(value)
        with_money = min(start, found.start("money")) if found["money"] else start
        result.append(Number(rounded, (start, found.end()), unit, with_money, end, value))
    return result


def quantity(text: str) -> tuple[Fraction, str] | None:
    """The value and unit of a text that is one amount and no more, such as "15 hats", "(3/8)" or "42分钟"."""
    text = re.sub(r"^\$(.*)\$$", r"\1", text[:100].strip())
    text = _LATEX_FRACTION.sub(r"\1\2/\3\4", re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", text))
    text = re.sub(r"\(+(\d+)\)?/\(?(\d+)\)+", r" \1/\2", text).strip().replace("- ", "-", 1)  # (3/8) and 2(1/4)
    found = numbers(text, maths=True)
    if len(found) != 1:
        return None
    number = found[0]
    start, end = number.span
    unit = text[end:].strip(" .。()（）")
    if re.search(r"[^$€£¥￥+]", text[:start]) or not _ANY_UNIT.fullmatch(unit):
        return None
    if number.unit and number.end >= len(text):
        return number.exact, number.unit
    return number.exact, unit.lower()


def as_number(value: Fraction) -> int | float:
    """An exact int for a whole value, else the nearest float."""
    if value.denominator == 1 or abs(value) > 10**300:
        return round(value)
    return float(value)


def _unit(found: re.Match[str], text: str) -> tuple[str, int]:
    """A number's unit, and where the two end."""
    unit, end = "", found.end()
    if found["times"]:
        unit = "times"
    elif after := _UNIT.match(text, end):
        unit, end = after[1].replace("-", " "), after.end()
    if found["percent"]:
        return "%", end
    return (found["money"] or unit).lower(), end


def _joins(last: Number, found: re.Match[str], maths: bool) -> bool:
    """Whether a minus stands between two numbers, as in "3天-5天" or "ten minus five", and so is no sign."""
    gap = found.string[last.end : found.start()]
    if found["minus"] == "minus " or (maths and found["minus"] == "-"):
        return gap.strip(")") in ("", " ")
    return not gap or (found["minus"] == "-" and bool(re.fullmatch(HAN, gap)))


def _counts(found: re.Match[str], has_unit: bool, maths: bool) -> bool:
    """Whether a Chinese numeral is a number, and not part of a word such as 一共, 万一 or 十分."""
    numeral, text, end = found["han"], found.string, found.end()
    if numeral[0] in "百千万亿":
        return False
    alone = maths and not text[end : end + 1].isalpha() and not text.endswith(("周", "之"), 0, found.start())
    return bool(has_unit or alone or _COUNTER.match(text, end) or _LARGE.search(numeral))


def _value(parts: dict[str, str]) -> Fraction | None:
    if parts.get("under") or parts.get("top") or parts.get("part"):
        top = spelled(parts["over"] or parts["top"] or parts["count"].replace("a", "one"))
        bottom = WORDS["parts"].get(parts["part"]) or spelled(parts["under"] or parts["bottom"])
        if bottom:
            return int(parts["whole"] or 0) + top / bottom
        return None
    if parts["base"]:
        return spelled(parts["base"]) * Fraction(10) ** int(parts["power"])
    if parts["root"]:
        return Fraction(parts["root"]) ** int(parts["exponent"])
    if parts["times"]:
        return Fraction(WORDS["times"][parts["times"].lower()])
    return spelled(parts["amount"]) + Fraction(bool(parts["half"]), 2)


def spelled(text: str) -> Fraction:
    """Add up digits, number words and scales: "1.5万", "two hundred and six", "三万五千"."""
    groups: list[Fraction] = []  # finished parts, largest first
    current, scale, place = Fraction(0), 1, Fraction(0)
    pieces = _PIECE.findall(re.sub(r"(?<=\d)M$", " million", text).lower())
    for piece in pieces:
        if piece in SCALES:
            scale = SCALES[piece]
            while groups and groups[-1] < scale:
                current += groups.pop()
            if not current and not pieces[0][-1].isdigit():
                current = Fraction(1)  # 十 is 一十
            groups.append(scale * current)
            current = place = Fraction(0)
        elif piece in ("point", "点"):
            place = Fraction(1, 10)
        elif place:
            current, place = current + (_HAN_DIGITS | _SMALL)[piece] * place, place / 10
        elif piece in _HAN_DIGITS:
            current = current * 10 + _HAN_DIGITS[piece]
        elif piece[-1].isdigit():
            current += Fraction(re.sub("[, ]", "", piece))
        else:
            current += _SMALL.get(piece, 0)
    if len(pieces) > 2 and pieces[-2] in "百千万亿" and len(pieces[-1]) == 1:
        current *= scale // 10  # 三万五 is short for 三万五千
    return sum(groups, current)
