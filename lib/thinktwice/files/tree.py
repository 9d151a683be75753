"""Clear a document's tree of what is not text, and read its elements and tables."""

import re

import lxml.etree

from ..language import phrase, t, translated
from .lines import COLONS, STOPS, unwrapped
from .markup import Element
from .opening import first_five, warn
from .sheets import MAX_COLUMNS

_STYLE = "translate(@style, ' ', '')"
_NOT_TEXT = {
    phrase("struck-out words"): f"//s|//del|//strike|//*[contains({_STYLE}, 'line-through')]",
    phrase("comments"): "/html//comment()",
    phrase("front matter or hidden text"): f"//template|//*[@hidden or contains({_STYLE}, 'display:none')]",
    phrase("menus, notes and footers"): "//nav|//footer|//button|//select",
    phrase("code"): "//pre[code]",
    "": "//script|//style|//head|//noscript|//svg|//sup[a]",
}
_BLOCKS = (
    "html body main article section aside header div p pre blockquote hr br ul ol li dl dt dd details summary "
    "figure figcaption address center form table caption tr td th h1 h2 h3 h4 h5 h6"
)

Grid = list[list[Element]]


def prune(name: str, page: Element, keep_code: bool) -> None:
    """Take out what is not text, and say so. Then merge inline markup, so that each run of text is one block."""
    for what, path in _NOT_TEXT.items():
        if what == "code" and keep_code:
            continue
        found = [element for element in page.xpath(path) if element is not page]
        left_out(name, what, [node.text if node.tag is lxml.etree.Comment else node.text_content() for node in found])
        for element in found:
            element.drop_tree()
    for box in page.xpath("//input[@type='checkbox']"):
        box.text = "☑" if "checked" in box.attrib else "☐"
    for paragraph in page.xpath("//p[b or strong][not(ancestor::li or ancestor::table)]"):
        if "".join(map(text_of, paragraph.xpath("b|strong"))).replace(" ", "") == text_of(paragraph).replace(" ", ""):
            paragraph.set("bold", "yes")
    for summary in page.iter("summary"):  # it leads in to what it hides
        lxml.etree.SubElement(summary, "span").text = ":" * (not text_of(summary).endswith(STOPS + COLONS))
    for power in page.iter("sup"):
        power.text = re.sub(r"^(?=-?\d)", "^", power.text or "")
    lxml.etree.strip_tags(page, *{element.tag for element in page.iter()} - set(_BLOCKS.split()))


def left_out(name: str, what: str, texts: list[str]) -> None:
    quotes = [f'"{unwrapped(text)[:60]}"' for text in texts if text.strip()]
    if what and quotes:
        warn(t("{name}: left out as {what}: {shown}.", name=name, what=translated(what), shown=first_five(quotes)))


def text_of(element: Element) -> str:
    return unwrapped(" ".join(element.itertext()))


def grid_of(table: Element) -> Grid:
    """A table's cells. One that spans rows or columns stands in each of them."""
    grid: Grid = []
    reach: dict[Element, int] = {}  # the first row that a cell does not span
    for number, row in enumerate(table.xpath("tr")):
        waiting, cells = row.xpath("td|th"), list[Element]()
        over = dict(enumerate(grid[-1] if grid else ()))
        while len(cells) <= MAX_COLUMNS and (waiting or reach.get(over.get(len(cells)), 0) > number):
            cell = over.get(len(cells))
            if reach.get(cell, 0) <= number:
                own = waiting.pop(0)
                if cell is None or own.get("merged") not in ("on", "continue"):
                    cell = own
                reach[cell] = number + size_of(own, "rowspan")
            cells += [cell] * size_of(cell, "colspan")
        if any(map(text_of, cells)):
            grid.append(cells)
    return grid


def size_of(element: Element, name: str) -> int:
    found = re.match(r"[1-9]\d?", element.get(name, ""))
    return int(found[0]) if found else 1


def holds_data(element: Element) -> bool:
    """Whether this is a table, and not one that only lays out a page."""
    return bool(element.xpath("self::table[tr[*[2]]][not(.//table or tr/td/h1 or tr/td/h2 or tr/td/h3)]"))


def line_of(element: Element) -> int:
    line = element.xpath("string(ancestor-or-self::*[@line][1]/@line)")
    return int(line) if line.isdecimal() else 0
