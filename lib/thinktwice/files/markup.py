"""Parse HTML, Markdown and plain text into one kind of tree: HTML's."""

import re
from html import escape
from typing import Any

import lxml.html
from lxml.html.defs import tags
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit

from ..errors import FileError
from ..language import t
from .lines import COLONS, STOPS, opens_an_item, runs_on
from .opening import tidy
from .sheets import Sheet

Element = Any  # lxml has no types

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\n(?:#.*\n)*[\w-]+ ?[:=].*\n(?:.*\n)*?(?:\1|\.\.\.) *$", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^\w+\]:(.*)", re.MULTILINE)
_EXTENSIONS = re.compile(r"\[\^\w+\]|\[!\w+\]|\[TOC\]|\{[#%:][ \w.#-][^{}\n]*\}|^:::.*", re.MULTILINE)
_TIMES = re.compile(r"(?<=[A-Za-z\d)])\*(?=[A-Za-z\d(])")  # 2*3*4 has no emphasis
_TAG = re.compile(r"<(?=/?([A-Za-z]+)(?![\w+.-]*[:@])([^<>\n]*))")


def html_tree(name: str, html: str) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_pis=True)
    # The parser would drop whatever follows </html>, and wants at least one element.
    html = "<html>" + re.sub(r"(?i)</(?:html|body)>|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", html)
    page = lxml.html.document_fromstring(html.encode(), parser)
    if parser.error_log.filter_from_fatals():  # it stopped before the end
        raise FileError(
            t(
                "{name} is damaged, or its tags are nested too deeply. Print the page to a PDF, and give that.",
                name=name,
            )
        )
    return page


def markdown_tree(name: str, text: str) -> Element:
    """Each element knows its `line`, and is `tight` if no blank line is above it."""
    text = _FRONT_MATTER.sub(_hidden, tidy(text))
    text = _EXTENSIONS.sub("", _FOOTNOTE.sub(r"<footer>\1</footer>", text))
    text = _TAG.sub(_tag_or_sign, _TIMES.sub("&#42;", text))
    lines = text.split("\n")
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).disable("code")
    parser.block.ruler.before("paragraph", "new_item", _starts_new_item, {"alt": ["paragraph"]})
    full = 0 if name.lower().endswith((".md", ".markdown")) else 30
    tokens = parser.parse(text, {"lines": [line.lstrip("> \t").strip() for line in lines], "full": full})
    width = 0
    for token in tokens:
        token.hidden = False  # so that the text of a list item is a paragraph too
        if token.map and token.nesting == 1:
            start = token.map[0]
            token.attrs |= {"line": start + 1, "tight": "yes" if start and lines[start - 1].strip() else ""}
            count = len(escapedSplit(lines[start].strip("> \t").removeprefix("|").removesuffix("|")))
            if token.tag == "table":
                width = count
            elif token.tag == "tr" and count > width:  # the parser would drop the last cells
                cause = t("this row has more cells than the header. Write a | inside a cell as \\|.")
                raise Sheet(name, unit="line").error(cause, start + 1)
    return html_tree(name, parser.renderer.render(tokens, parser.options, {}))


def _hidden(found: re.Match[str]) -> str:
    """The lines below keep their numbers."""
    return f"<p hidden>{escape(' '.join(found[0].split()))}</p>" + "\n" * found[0].count("\n")


def _tag_or_sign(found: re.Match[str]) -> str:
    """In "a<b and c>d" and in "<your name>", the < opens no tag."""
    is_tag = found[1].lower() in tags and ("=" in found[2] or found[2].strip(" /") in ("", "hidden", "open"))
    return "<" if is_tag else "&lt;"


def _starts_new_item(state: StateBlock, number: int, _: int, only_asking: bool) -> bool:
    """Markdown makes one paragraph of adjacent lines, but people often type one item a line."""
    if not only_asking:
        return False
    last, *ahead = state.env["lines"][number - 1 : number + 12]
    if 0 < state.blkIndent <= state.sCount[number]:  # it is indented under a bullet
        return opens_an_item(ahead[0]) or last.endswith(COLONS) or (last.endswith(STOPS) and ahead[0].endswith(COLONS))
    return not runs_on(last, ahead, state.env["full"])
