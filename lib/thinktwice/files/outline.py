"""Walk a document's tree, and give each block of text the headings, lead-ins and column that stand over it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat, takewhile, zip_longest

import lxml.etree

from ..language import t
from ..text import length
from .headers import is_label, is_usual, names_a_list
from .lines import (
    ANSWER,
    COLONS,
    NEGATION,
    STOPS,
    WORKING,
    is_name,
    kind_of,
    runs_on,
    split_bullet,
    unwrapped,
)
from .markup import Element
from .opening import tidy, warn
from .tree import Grid, grid_of, holds_data, line_of, size_of, text_of

_HEADING = re.compile("h[1-6]")
_POINTS_AHEAD = re.compile(r"\b(?:following|follows|below|these)\b[^.]*\.?$|(?:以下|下列|如下|这些)[^。]*。?$")
_ADDRESS = re.compile(r"https?://\S+")
_BOXES = str.maketrans({"☐": "[ ] ", "☑": "[x] ", "☒": "[x] "})
TYPED = 7  # the level of a heading that is only bold, or only short


@dataclass(eq=False)
class Block:
    """A heading, paragraph, list item or table row."""

    text: str
    line: int = 0
    level: int = 0  # of a heading
    bullet: str = ""
    depth: int = 0  # how many list items it is inside
    tight: bool = False  # no blank line is above it
    above: tuple["Block", ...] = ()  # what stands over it, outermost first

    @property
    def has_colon(self) -> bool:
        return self.text.endswith(COLONS)

    @property
    def has_stop(self) -> bool:
        return self.text.endswith(STOPS)

    @property
    def asks(self) -> bool:
        return self.text.endswith(("?", "？"))

    @property
    def answers(self) -> bool:
        return bool(re.match(f"{ANSWER}|{WORKING}", self.text))

    @property
    def introduces(self) -> bool:
        return self.has_colon or bool(_POINTS_AHEAD.search(self.text[-300:]))

    @property
    def is_paragraph(self) -> bool:
        return not (self.level or self.bullet)


def outline(name: str, root: Element) -> list[Block]:
    """Every block in order, each knowing what is above it."""
    blocks = list(_blocks(name, root))
    stack: list[Block] = []
    for place, block in enumerate(blocks):
        last, following = blocks[place - 1], blocks[place + 1 : place + 3]
        after = None  # the next block, if this one could stand over it
        if following and (block.has_colon or not block.answers):
            after = following[0]
        if stack and _is_unbulleted_item(block, stack[-1], last):
            block.bullet = " "
        elif after and after.level > 1 and block.has_colon and not block.level:
            block.level = after.level - 1  # its list is divided by headings
        elif after and place and _interrupts(last, block, after):
            block.depth, after = after.depth, None
        elif after and block.is_paragraph and not block.depth:
            block.level = _typed_level(block, following, is_first=not place)
        stack = list(takewhile(partial(_reaches, block=block), stack[:20]))
        over = [outer for outer in stack if not outer.bullet or outer.depth < block.depth or outer.introduces]
        block.above = (*over, *block.above)
        heads_list = after and after.bullet and not block.has_stop
        if block.level or block.bullet.strip() or block.introduces or heads_list:
            stack.append(block)
    return blocks


def _reaches(outer: Block, block: Block) -> bool:
    """Whether a heading, a lead-in or a list item still stands over a later block."""
    if outer.level or block.level:
        return 0 < outer.level < (block.level or TYPED + 1)
    if block.depth != outer.depth:
        return block.depth > outer.depth
    if outer.bullet:
        return kind_of(outer.bullet) != kind_of(block.bullet)
    return bool(block.bullet)


def _interrupts(last: Block, block: Block, after: Block) -> bool:
    """Whether a remark stands in the middle of a list, whose next item still runs on from the lead-in."""
    is_between = last.bullet and after.bullet and block.is_paragraph and not block.introduces
    return bool(is_between) and after.text[:1].islower() and (block.has_stop or block.text.islower())


def _is_unbulleted_item(block: Block, lead: Block, last: Block) -> bool:
    """Whether a line belongs to a list that was typed with no bullets, under words that end in a colon."""
    if not block.is_paragraph or lead.level or not lead.has_colon:
        return False
    if block.has_colon:  # a second lead-in narrows the first
        return last is lead and not lead.bullet
    is_short = len(block.text) < 60 and not block.has_stop
    return block.depth == lead.depth and (last is lead or (last.bullet == " " and (block.tight or is_short)))


def _typed_level(block: Block, following: list[Block], is_first: bool) -> int:
    """1 for a title, and TYPED for a heading, if a few plain words are set apart as one."""
    after = following[0]
    if after.bullet or not is_name(block.text):
        return 0
    over_sentences = [not later.is_paragraph or later.has_stop or later.has_colon for later in following]
    if is_first:
        gap_below = not after.tight and following[-1].tight
        return int(names_a_list(block.text) or gap_below or (len(following) > 1 and all(over_sentences)))
    return TYPED * bool(over_sentences[0] and not (block.tight or after.level) and length(block.text) <= 3)


def _blocks(name: str, root: Element) -> Iterator[Block]:
    walk = lxml.etree.iterwalk(root, events=("start", "end"))
    lines: list[str] = []  # the text since the last tag but <br>
    owner, opened = root, set[Element]()
    for event, element in walk:
        if element.tag != "br":
            for text in _joined(lines, owner):
                yield _block(text, owner, opened)
            lines, owner = [], element if event == "start" else element.getparent()
        if event == "end":
            lines.append(element.tail or "")
        elif holds_data(element):
            yield from _table_blocks(name, element)
            walk.skip_subtree()
        elif element.text:
            lines += element.text.split("\n") if element.tag == "pre" else [element.text]


def _joined(lines: list[str], owner: Element) -> list[str]:
    """The lines between <br> tags, joined where a sentence runs on."""
    lines = [line.strip() for line in lines if line.strip()]
    texts: list[str] = []
    for place, line in enumerate(lines):
        if place and (_HEADING.match(owner.tag) or runs_on(lines[place - 1], lines[place : place + 11])):
            texts[-1] += f"\n{line}"
        else:
            texts.append(line)
    return [unwrapped(tidy(text).translate(_BOXES)) for text in texts if re.search(r"\w", _ADDRESS.sub("", text))]


def _block(text: str, owner: Element, opened: set[Element]) -> Block:
    """`opened` holds the list items whose first block, which has the bullet, is past."""
    items = owner.xpath("ancestor-or-self::li|ancestor-or-self::dd")
    block = Block(text, line_of(owner), tight=bool(owner.get("tight")))
    if _HEADING.match(owner.tag) and not text.endswith((".", "。")):
        block.level = int(owner.tag[1])
    elif (owner.get("bold") and not block.has_stop) or re.fullmatch("【[^】]+】", text):
        block.text, block.level = text.strip("【】"), TYPED
    else:
        block.bullet, block.text = split_bullet(text)
        block.depth = len(items)
        if items and (item := items[-1]) not in opened:
            opened.add(item)
            block.bullet = block.bullet or ("1." if item.getparent().tag == "ol" else "-")
            block.depth += size_of(item, "depth") - 1
        elif text.startswith(("[ ]", "[x]")):
            block.bullet = "-"
        if block.bullet and not items:
            block.depth = 1
    return block


def _table_blocks(name: str, table: Element) -> Iterator[Block]:
    """Columns such as Do and Don't are lists side by side. In any other table, a row is one record."""
    yield from (Block(text_of(caption)) for caption in table.xpath("caption"))
    grid = grid_of(table)
    if any(_is_ban_label(text_of(row[0])) for row in grid[1:]):  # Do and Don't head its rows
        grid = list(map(list, zip_longest(*grid, fillvalue=table.makeelement("td"))))
    names = _column_names(name, grid)
    ban = next((place for place, words in enumerate(names) if NEGATION.search(words)), None)
    for row in grid[bool(names) :]:
        cells = dict(zip(row, chain(names, repeat("")), strict=False))
        line = line_of(row[0])
        if ban is None:
            yield Block(_record(cells), line, bullet="|", depth=1)
            continue
        subject = []
        if ban > 1 or not names[0]:  # the first column says where, or who
            subject = [Block(text_of(row[0]))]
            del cells[row[0]]
        for cell, column in cells.items():
            for block in outline(name, cell):
                above = tuple(outer for outer in (Block(column), *subject, *block.above) if outer.text)
                yield Block(block.text, line, bullet="|", depth=1, above=above)


def _is_ban_label(text: str) -> bool:
    return len(text.encode()) < 12 and not text.startswith("No ") and bool(NEGATION.search(text))


def _column_names(name: str, grid: Grid) -> list[str]:
    if len(grid) < 2:
        return []
    names = [text_of(cell).rstrip(":：.") for cell in grid[0]]
    if grid[0][-1].tag == "th":
        return names
    if not all(is_label(words) and not words.startswith("No ") for words in names):
        return []
    message = t('{name}: the row "{row}" was read as the names of its columns.')
    warn(message.format(name=name, row=" | ".join(names)))
    return names


def _record(cells: dict[Element, str]) -> str:
    """A row as "Area: Pool; Limit: 20", without its number."""
    parts = []
    for place, (cell, name) in enumerate(cells.items()):
        text = tidy(text_of(cell))
        if text and (place or not text.isdecimal()):
            parts.append(f"{name}: {text}" if name and not is_usual(name) else text)
    return re.sub("(?<=[.!?。]);", "", "; ".join(parts))
