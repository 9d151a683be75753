"""Read a document, or a folder of them, as passages that know where they came from."""

import os
import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from ..errors import FileError
from ..language import t
from ..models import watcher
from ..text import sentences
from .items import Passage, Source, Upload
from .lines import COLONS
from .markup import Element, html_tree, markdown_tree
from .opening import decode, open_file, too_big
from .outline import Block, outline
from .pdf import pdf_pages
from .tree import prune

SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", ".pdf", ".docx")
MAX_BYTES, MAX_TEXT_BYTES, MAX_CHARACTERS, MAX_FILES = 20_000_000, 5_000_000, 2_000_000, 200


@dataclass(frozen=True)
class Document:
    name: str
    tree: Element
    page_ends: list[int]  # of a PDF: the last line of each page


def read_passages(source: Source) -> list[Passage]:
    """Text, Markdown, HTML, PDF or docx. In a folder, a file that cannot be read is named and passed over."""
    if isinstance(source, Upload) or not (path := Path(os.path.expanduser(source))).is_dir():
        return _passages(open_file(source, MAX_BYTES))
    names = (file.relative_to(path) for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    files = sorted(name for name in names if not any(part.startswith((".", "~$")) for part in name.parts))
    if not 0 < len(files) <= MAX_FILES:
        raise FileError(f"{path} holds {len(files)} documents. Give 1 to {MAX_FILES}, of {', '.join(SUFFIXES)}.")
    passages = []
    for name in files:
        try:
            passages += _passages(replace(open_file(path / name, MAX_BYTES), name=name.as_posix()))
        except FileError as error:
            watcher().notice(t("Passed over: {error}", error=error))
    return passages


def is_page(name: str, text: str) -> bool:
    return bool(re.match(r"(?i)\W{0,99}<(!doctype|html|head|body|table)", text) or re.search(r"(?i)\.html?$", name))


def open_document(file: Upload, keep_code: bool = False) -> Document:
    """The tree of a document's text. A warning names whatever else it held."""
    name, pages = file.name, []
    if re.match(rb"\{\\rtf|<\?xml(?![^\0]{0,500}<html)", file.content):
        raise FileError(t("{name} is in rich text or XML. Save it as .docx, .xlsx or plain text.", name=name))
    if file.content.startswith(b"PK\x03\x04"):
        from .word import word_tree  # python-docx takes a while to import

        tree = word_tree(file)
    elif file.content.startswith(b"%PDF"):
        pages = pdf_pages(file)
        tree = markdown_tree(name, _limited(name, "\n".join(pages)))
    elif is_page(name, text := decode(open_file(file, MAX_TEXT_BYTES))):
        tree = html_tree(name, text)
    else:
        tree = markdown_tree(name, _limited(name, text))
    prune(name, tree, keep_code)
    _limited(name, tree.text_content())
    return Document(name, tree, list(accumulate(page.count("\n") + 1 for page in pages)))


def _limited(name: str, text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        message = t("{name} holds more than {most:,} characters. {advice}")
        raise FileError(message.format(name=name, most=MAX_CHARACTERS, advice=too_big()))
    return text


def _passages(file: Upload) -> list[Passage]:
    document = open_document(file)
    blocks = outline(file.name, document.tree)
    parents = {outer for block in blocks for outer in block.above}
    # A heading with nothing under it, such as "No smoking", may be all that there is to say.
    texts = [block for block in blocks if not (block.level and block in parents)]
    if not texts:
        message = t("{name} is empty, or holds no text. If it is a scan, run text recognition (OCR) on it first.")
        raise FileError(message.format(name=file.name))
    title = f"{Path(file.name).stem} {blocks[0].text[:100]}"
    return [_passage(document, block, title) for block in texts]


def _passage(document: Document, block: Block, title: str) -> Passage:
    headings = [outer.text for outer in block.above if outer.level]
    leads = [_last_sentence(outer.text[-1000:]) for outer in block.above if not outer.level]
    heading = "".join(headings[-1:])
    if document.page_ends:
        place = [t("page {n}", n=bisect_left(document.page_ends, block.line) + 1)]
    else:
        place = [heading[:60], t("line {n}", n=block.line) if block.line else ""]
    source = ", ".join(filter(None, [document.name, *place]))
    lead = " ".join([heading, *leads] if heading.endswith(COLONS) else leads)
    return Passage(block.text, source, heading, lead, bool(block.bullet), (*headings, *leads), title)


def _last_sentence(words: str) -> str:
    spans = sentences(words)
    return words[spans[-1][0] :] if spans else words
