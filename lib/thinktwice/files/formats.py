"""The text of HTML, Word and PDF files. Headings come out as "# …" and list items as "- …", indented by depth."""

import io
import logging
import re
import time
import zipfile

from ..errors import FileError
from ..language import t
from .items import Upload
from .opening import check_unpacked

PDF_SECONDS = 60
MAX_UNPACKED_BYTES = 40_000_000
UNSEEN = ("script", "style", "head", "nav", "footer", "noscript", "template", "svg", "button", "select", "del")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = ("p", "div", "li", "tr", "dt", "dd", "br", "section", "article", "blockquote", "ul", "ol", *HEADINGS)
BREAK, INDENT = "\ue000", "\ue001"  # private characters, which outlast the tidying of spaces


def html_text(name: str, html: str) -> str:
    import lxml.etree
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    # The parser would drop whatever follows </html>, and wants at least one element.
    html = "<html>" + re.sub(r"(?i)</(?:html|body)>|[\x0b\x0c\x1b-\x1f\ufffe\uffff]", " ", html)
    page = lxml.html.document_fromstring(html.encode(), parser)
    if parser.error_log.filter_from_fatals():  # it stopped before the end
        raise FileError(
            t(
                "{name} is damaged, or its tags are nested too deeply. Print the page to a PDF, and give that.",
                name=name,
            )
        )
    for element in [*page.iter(*UNSEEN), *page.xpath(".//*[@hidden]")]:
        element.drop_tree()
    pieces, depth = [], 0
    for event, element in lxml.etree.iterwalk(page, events=("start", "end")):
        starts = event == "start"
        depth += (1 if starts else -1) * (element.tag in ("ul", "ol"))
        if element.tag in ("td", "th") or (element.tag in ("p", "div", "br") and depth):
            pieces.append(" ")
        elif element.tag in BLOCKS:
            mark = "# " if element.tag in HEADINGS else f"{INDENT * depth}- " if element.tag == "li" else ""
            pieces.append(BREAK + mark * starts)
        pieces.append((element.text if starts else element.tail) or "")
    return "\n\n".join(" ".join(block.split()) for block in "".join(pieces).split(BREAK)).replace(INDENT, " ")


def docx_text(file: Upload) -> str:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            check_unpacked(file.name, archive, MAX_UNPACKED_BYTES)
        document = docx.Document(io.BytesIO(file.content))
        styles = {style.style_id: style.name or "" for style in document.styles}
    except FileError:
        raise
    except Exception:  # a damaged archive fails in many ways
        raise FileError(
            t("{name} is not a Word document that can be read. Save it again as .docx or PDF.", name=file.name)
        ) from None
    paragraphs = []
    # `document.paragraphs` would leave out tables and form fields, and `paragraph.text` tracked insertions.
    for paragraph in document.element.xpath("//w:p"):
        style = styles.get(paragraph.style, "")
        words = "".join(run.text for run in paragraph.xpath(".//w:r[not(ancestor::w:moveFrom)]")).strip()
        if style.startswith(("Heading", "Title")):
            words = f"# {words}"
        elif style.startswith("List") or paragraph.xpath("w:pPr/w:numPr"):
            levels = paragraph.xpath("w:pPr/w:numPr/w:ilvl/@w:val") + re.findall(r"\d", style)  # "List Bullet 2"
            depth = max((int(level) for level in levels if re.fullmatch("[0-9]", level)), default=0)
            words = f"{' ' * depth}- {' '.join(words.split())}"
        paragraphs.append(words)
    return "\n\n".join(paragraphs)


def pdf_pages(file: Upload) -> list[str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    deadline, pages = time.monotonic() + PDF_SECONDS, []
    try:
        for page in PdfReader(io.BytesIO(file.content)).pages:
            if time.monotonic() > deadline:
                raise TimeoutError
            pages.append(page.extract_text())
    except TimeoutError:
        raise FileError(
            t("{name} takes too long to read. Save only the pages that hold the rules.", name=file.name)
        ) from None
    except Exception:  # pypdf raises many kinds of error on a damaged file
        raise FileError(
            t("{name} is damaged or has a password. Print it to a new PDF, with no password.", name=file.name)
        ) from None
    return pages
