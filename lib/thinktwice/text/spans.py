"""Where sentences and clauses begin and end."""

import re

from .words import HAN, SCALES, UNITS, any_of

Span = tuple[int, int]

_NARROW = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_NARROW |= str.maketrans("．％＄（）：’−－\u3000\xa0\r", ".%$():'--   ")
# "1.2" numbers a section if a title follows it. Before a unit, a scale or a small letter it is an amount.
_OUTLINE = rf"\d{{1,2}}(?:\.\d{{1,2}})+[.)、]?\**(?![ \t]*(?:{any_of([*UNITS, *SCALES])}|[倍个升度斤]))"
MARKER = re.compile(
    rf"^[ \t>]*(?:#+[ \t]*)?\**{_OUTLINE}(?:[ \t]+(?=\**[A-Z])|[ \t]*(?=\**{HAN}))"
    r"|^[ \t>]*(?:#+[ \t]*|[-*+–—][ \t]+|[•·●▪][ \t]*)?(?:\[[ xX]\][ \t]*)?"
    r"(?:\**(?:\d{1,2}\.(?!\d)(?=.*\w)|\(?\d{1,2}[)、]|\(?[一二三四五六七八九十]+[)、])[ \t]*)?",
    re.M,
)
# A long line that stops mid-sentence runs on into the next.
_LINE = re.compile(r"(?:.{50,}(?:[\w,] ?\n(?=[a-z])|\b(?:the|by|of|to|and|on|was|will) ?\n(?=\w)))*.+")
_STOP = re.compile(rf"""[。！？]+[”’」)]*|[.!?]+["”')*]*(?=\s|$|{HAN})""")
_ABBREVIATION = re.compile(
    r"(?:\b(?i:mrs?|ms(?<!\d ms)|dr|prof|st|mt|vs|approx|e\.g|i\.e|incl|dept)|(?<![\w%-])(?<!\d )[A-Z])$"
)
_MAYBE_ABBREVIATION = re.compile(
    r"(?i)\b(?:etc|inc|ltd|no|[ap]\.m|u\.s|sec|min|max|avg|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)$"
)
_SMALL_START = re.compile(r" [a-z\d(]")
_CLAUSE_BREAK = re.compile(
    r"\([^()]*\)|(?P<cut>(?<!\d),|,(?!\d{3})|[，;；、]|并且|并(?![非未发])|但"
    r"|(?<=[a-z\d%),;] )(?:and|but|while|whereas)\b"
    r"|(?=\b(?:because|due to|owing to|caused by|which|after|so)\b|由于|因为)|导致|造成)"
)


def fold(text: str) -> str:
    """Replace full-width forms with plain ones. Every character keeps its position."""
    return text.translate(_NARROW)


def _trim(text: str, start: int, end: int) -> list[Span]:
    piece = text[start:end]
    if not any(map(str.isalnum, piece)):
        return []
    return [(end - len(piece.lstrip()), start + len(piece.rstrip()))]


def sentences(text: str) -> list[Span]:
    """The (start, end) of each sentence. A heading or bullet is one too, without its marker."""
    text, spans = fold(text), []
    for line in _LINE.finditer(text):
        start = line.end() - len(MARKER.sub("", line[0], count=1))
        for stop in _STOP.finditer(text, start, line.end()):
            before = text[max(start, stop.start() - 8) : stop.start()]
            goes_on = _MAYBE_ABBREVIATION.search(before) and _SMALL_START.match(text, stop.end())
            if stop[0] == "." and (goes_on or _ABBREVIATION.search(before)):
                continue
            spans += _trim(text, start, stop.end())
            start = stop.end()
        spans += _trim(text, start, line.end())
    return spans


def clauses(text: str, span: Span) -> list[Span]:
    """Cut a sentence at commas and conjunctions, but not inside brackets."""
    start, spans = span[0], []
    for found in _CLAUSE_BREAK.finditer(text, *span):
        if found["cut"] is not None:
            spans += _trim(text, start, found.start())
            start = found.end()
    return spans + _trim(text, start, span[1])


def length(text: str) -> float:
    """Length in words. Two Chinese characters count as one."""
    return len(re.findall(r"[A-Za-z\d][A-Za-z\d.'-]*", text)) + len(re.findall(HAN, text)) / 2
