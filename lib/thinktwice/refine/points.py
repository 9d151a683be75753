"""What is exact in a point of a learner's rubric: a length, a mark, or a date, number or name that must appear."""

import operator
import re

from ..judge import NO, YES, Verdict
from ..text import HAN, fold, length, numbers, sentences
from ..text.amounts import spelled
from .report.details import Piece

COUNTS = {  # how each unit of length is counted
    "words?|个?词": lambda text: len(re.findall(rf"{HAN}|[^\s\u3000-\u9fff\uff00-\uffef]*\w\S*", text)),
    "sentences?|句话?|个句子": lambda text: len(sentences(text)),
    "lines?|行": lambda text: len([line for line in text.splitlines() if line.strip()]),
    "characters?|个?字符": lambda text: len(text.strip()),
    "个?字": lambda text: len("".join(text.split())),  # with the punctuation, as word processors count
}
LIMITS = {  # the first that fits is used, so "no more than" is not read as "more than"
    r"\bat most|\b(?:no|not) (?:be )?(?:more|longer|over|exceed\w*)(?: than)?|\bor (?:less|fewer)|\bup to|\bwithin"
    r"|\bmax\w*|不(?:要|得|能)?(?:超过|多于|长于)|[以之]?内|以下|最多|至多": operator.le,
    r"\bat least|\b(?:no|not) (?:less|fewer|shorter) than|\bor more|\bmin\w*"
    r"|不(?:少于|低于)|以上|至少|最少": operator.ge,
    r"\b(?:under|below|(?:less|fewer|shorter) than)|少于|不到|不足": operator.lt,
    r"\b(?:over|(?:more|longer) than)|超过|多于": operator.gt,
    r"\bexactly|恰好|正好|^(?:is |只有|只用|只写)(?=\0)": operator.eq,
}
MARKS = {  # a whole point about punctuation, and the pattern of a draft that meets it
    r"(?:ends|closes) (?:with|on) a question(?: mark)?|[以用]问[句号](?:结尾|结束)": r"[?？]\W*\Z",
    r"(?:opens|starts|begins) with a question|[以用]问句开头": r"\A[^.!。！\n]*[?？]",
    r"(?:(?:has|uses) )?no exclamation (?:mark|point)s?|(?:不|不使|没有使)用感叹号": r"\A[^!！]*\Z",
}
REQUIRES = re.compile(
    r"(?i)^(?:must )?(?:mention|name|include|contain|state|give|say)s?\b|^[要须]?(?:提[到及]|[写注点][明出名]|包[含括])"
)
OPTIONAL = re.compile(r"(?i)\b(?:no|not|or|without|like|such as|than|least)\b|[不无没或如]|至少")
QUOTED = re.compile(r'["“「]([^"”」]+)["”」]')


def check_exactly(point: str, draft: str) -> Verdict | None:
    """No if an exact part of the point is not met. Yes if it has no other part. None if the judge has to say."""
    point = fold(point).strip(" .。")
    point = re.sub("[一两二三四五六七八九十百]+(?=句|行|个?字)", lambda han: str(spelled(han[0])), point)
    for wording, pattern in MARKS.items():
        if re.fullmatch(wording, point, re.IGNORECASE):
            return YES if re.search(pattern, draft) else NO
    met, rest = _length(point, draft) or _details(point, draft)
    if not met:
        return NO
    if rest != point and length(rest) <= 1:
        return YES
    return None


def _length(point: str, draft: str) -> tuple[bool, str] | None:
    """Whether the draft keeps to the length that the point sets, and the rest of the point."""
    found = numbers(point, maths=True)
    if len(found) != 1 or re.search(r"(?i)\b(?:each|every|per|first|last)\b|每|开头|结尾|标题", point):
        return None  # a range, or a limit on some part of the draft
    start, end = found[0].span
    for unit, count in COUNTS.items():
        if after := re.match(rf"(?i)[ -]?(?:{unit})(?: long)?", point[end:]):
            rest = point[:start] + "\0" + point[end + after.end() :]
            for limit, compare in LIMITS.items():
                if re.search(limit, rest, re.IGNORECASE):
                    return compare(count(draft), found[0].value), re.sub(limit, "", rest, flags=re.IGNORECASE)
    return None


def _details(point: str, draft: str) -> tuple[bool, str]:
    """Whether the draft has each date, number, name and quoted phrase of a point such as "mentions 12 March"."""
    if not REQUIRES.match(point) or OPTIONAL.search(point):
        return True, point
    wanted, text = Piece(QUOTED.sub(" ", point)), Piece(draft)
    quotes = QUOTED.findall(point)
    met = (
        all(quote.casefold() in fold(draft).casefold() for quote in quotes)
        and wanted.dates <= text.dates
        and all(text.mentions(name) for name in wanted.names)
        and all(text.gives(number) for number in wanted.numbers if point[number.span[1] - 1].isdigit())
    )
    rest = wanted.undated
    for name in wanted.names:
        rest = rest.replace(name, "")
    if rest == point:
        return met, point
    return met, f"mentions {REQUIRES.sub('', rest)}"
