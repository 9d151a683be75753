"""Read a document, or a folder of them, as passages that know where they came from."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from ..language import retell, t
from ..models import watcher
from ..text import HAN, sentences
from .formats import docx_text, html_text, pdf_pages
from .items import Passage, Source, Upload
from .lines import COLONS, STOPS, could_be_title, split_bullet
from .opening import TOO_BIG, decode, open_file, tidy

SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", ".pdf", ".docx")
MAX_BYTES, MAX_TEXT_BYTES, MAX_CHARACTERS, MAX_FILES = 20_000_000, 5_000_000, 2_000_000, 200
_POINTS_AHEAD = re.compile(r"\b(?:following|follows|below)\b|以下|下列|如下")
_COUNTING = {
    "": r"\[.\]|\s",
    "I": r"\b[ivx]+\b",
    "A": r"\b[a-z]\b",
    "1": r"[\d①-⑳]+",
    "一": "[一二三四五六七八九十百]+",
}
_UNFINISHED = re.compile(r"(?:[,，、]|\b(?:the|an?|by|of|to|and|or|with|for))$")


class _Block(NamedTuple):
    text: str  # with its indent, and its bullet or #
    place: str
    line: int  # 0 where a line's number would mean nothing to a reader


def read_passages(source: Source) -> list[Passage]:
    """Text, Markdown, HTML, PDF or docx. In a folder, a file that cannot be read is named and passed over."""
    if isinstance(source, Upload) or not (path := Path(os.path.expanduser(source))).is_dir():
        return _read(open_file(source, MAX_BYTES))
    names = (file.relative_to(path) for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    files = sorted(name for name in names if not any(part.startswith((".", "~$")) for part in name.parts))
    if not 0 < len(files) <= MAX_FILES:
        raise FileError(f"{path} holds {len(files)} documents. Give 1 to {MAX_FILES}, of {', '.join(SUFFIXES)}.")
    passages = []
    for name in files:
        try:
            passages += _read(replace(open_file(path / name, MAX_BYTES), name=name.as_posix()))
        except FileError as error:
            watcher().notice(t("Passed over: {error}", error=error))
    return passages


def _read(file: Upload) -> list[Passage]:
    name, numbered, is_pdf = file.name, False, file.content.startswith(b"%PDF")
    if file.content.startswith(b"{\\rtf"):
        raise FileError(t("{name} is in rich text format. Save it as .docx or PDF.", name=name))
    if is_pdf:
        parts = {f"{name}, page {number}": text for number, text in enumerate(pdf_pages(file), 1)}
    elif file.content.startswith(b"PK\x03\x04"):
        parts = {name: docx_text(file)}
    else:
        text = decode(open_file(file, MAX_TEXT_BYTES))
        opens_as_html = re.match(r"(?i)\W{0,99}<(!doctype|html|head|body)", text)
        numbered = not (opens_as_html or name.lower().endswith((".html", ".htm")))
        parts = {name: text if numbered else html_text(name, text)}
    if sum(map(len, parts.values())) > MAX_CHARACTERS:
        raise FileError(
            t(
                "{name} holds more than {most:,} characters. {advice}",
                name=name,
                most=MAX_CHARACTERS,
                advice=retell(TOO_BIG),
            )
        )
    blocks = [
        _Block(block, place, line * numbered) for place, text in parts.items() for line, block in _blocks(text, is_pdf)
    ]
    if not (passages := list(_passages(blocks))):
        raise FileError(
            t("{name} is empty, or holds no text. If it is a scan, run text recognition (OCR) on it first.", name=name)
        )
    return passages


def _passages(blocks: list[_Block]) -> Iterator[Passage]:
    """Give each block its heading, and each list item the words that introduce it."""
    heading = lead = ""
    parents: list[tuple[int, str, str]] = []  # the latest item at each depth: its indent, kind of bullet and words
    for block, following in zip(blocks, [*blocks[1:], _Block("", "", 0)], strict=False):
        bullet, words = split_bullet(block.text)
        words = _without_markup(words)
        if re.match(r" *#+(?![#\d])", block.text):
            heading, lead, parents = words, words if words.endswith(COLONS) else "", []
        elif re.search(r"\w", words):
            source = ", ".join(filter(None, [block.place, heading[:60], f"line {block.line}" if block.line else ""]))
            if bullet:
                indent, kind = len(block.text) - len(block.text.lstrip()), _kind(bullet)
                while any(at > indent or (at, other) == (indent, kind) for at, other, _ in parents):
                    parents.pop()
                above = [_last_sentence(said) for at, _, said in parents if at < indent or _introduces(said)]
                yield Passage(words, source, heading, " ".join(filter(None, [lead, *above])), item=True)
                parents = [*parents[-9:], (indent, kind, words)]
            elif not words.endswith(STOPS + COLONS) and len(words) < 60 and lead and not parents:
                yield Passage(words, source, heading, lead, item=True)  # a list that was typed without bullets
            else:
                yield Passage(words, source, heading)
                is_label = not words.endswith(STOPS) and split_bullet(following.text)[0]
                lead, parents = _last_sentence(words) if _introduces(words) or is_label else "", []


def _without_markup(text: str) -> str:
    text = re.sub(r"\[([^][]{0,200})\]\([^()]{0,500}\)", r"\1", text)
    return " ".join(re.sub(r"[*`\xad]|__|^#+|^>", "", text).replace("|", " ").split())


def _kind(bullet: str) -> str:
    """What the bullets of one list share: (a) and (b) are of one kind, and (i) or 1. of another."""
    for kind, marks in _COUNTING.items():
        bullet = re.sub(marks, kind, bullet)
    return bullet


def _introduces(words: str) -> bool:
    return words.endswith(COLONS) or bool(_POINTS_AHEAD.search(_last_sentence(words)))


def _last_sentence(words: str) -> str:
    spans = sentences(words := words[-1000:])
    return words[spans[-1][0] :] if spans else words


def _blocks(text: str, is_pdf: bool) -> list[tuple[int, str]]:
    """Each paragraph, heading or list item with its first line's number. Wrapped lines are joined."""
    lines = [line.rstrip().expandtabs(4) for line in tidy(text).split("\n")]
    margin = _margin(lines, is_pdf)
    blocks: list[tuple[int, list[str]]] = []
    for number, (last, line) in enumerate(zip(["", *lines], lines, strict=False), 1):
        if re.fullmatch(r"={3,}|-{3,}", line):
            if last and blocks and not split_bullet(blocks[-1][1][0])[0]:
                blocks[-1][1].insert(0, "#")
        elif line and last and blocks and _continues(blocks[-1][1][0], last, line, margin):
            blocks[-1][1].append(line.strip())
        elif line:
            blocks.append((number, [line]))
    joined = [(number, _join(part)) for number, part in blocks]
    untitled = not is_pdf and len(joined) > 2 and not any(block.startswith("#") for _, block in joined)
    if untitled and could_be_title(joined[0][1]) and not lines[joined[0][0]] and joined[1][1].endswith(STOPS + COLONS):
        joined[0] = joined[0][0], f"# {joined[0][1]}"
    return joined


def _join(lines: list[str]) -> str:
    return re.sub(rf"(?<={HAN}|[，、。])\n(?={HAN})", "", "\n".join(lines)).replace("\n", " ")


def _margin(lines: list[str], is_pdf: bool) -> float:
    """The length from which a line is full, if the text is prose that was wrapped. One item a line is not."""
    margin = max(60, 0.85 * max(len(line.encode("utf-8", "replace")) for line in lines))
    full = sum(len(line.encode("utf-8", "replace")) >= margin and not line.endswith(STOPS) for line in lines)
    finished = sum(line.endswith(STOPS) for line in lines)
    return margin if finished and (is_pdf or (full > 2 and finished > 1)) else float("inf")


def _continues(first: str, last: str, line: str, margin: float) -> bool:
    """Whether a line goes on from the last one, in a block that began with `first`."""
    if split_bullet(line)[0] or line.lstrip().startswith(("#", "|")) or first.lstrip().startswith(("#", "|")):
        return False
    if split_bullet(first)[0] and line.startswith(" ") and not last.endswith(COLONS):
        return True
    if last.endswith(STOPS + COLONS):
        return False
    mid_sentence = line.lstrip()[0].islower() and not (first.lstrip()[0].islower() and len(last) < 50)
    is_full = len(last.encode("utf-8", "replace")) >= margin and not line.endswith(COLONS)
    return mid_sentence or is_full or bool(_UNFINISHED.search(last[-10:]))
