"""Turn a Word document into the same tree as a web page."""

import re

import docx
import lxml.html
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from lxml.etree import QName, SubElement, XPath

from ..errors import FileError
from ..language import t
from .items import Upload
from .markup import Element
from .opening import checked_zip

MAX_UNPACKED_BYTES = 40_000_000
_TAGS = {"p": "p", "r": "span", "tbl": "table", "tr": "tr", "tc": "td", "del": "del", "br": "br", "cr": "br"}
_SETTINGS = XPath("w:pPr/*|w:pPr/w:numPr/*|w:rPr/*|w:tcPr/*|w:name|w:basedOn", namespaces=nsmap)

Settings = dict[str, str]


def word_tree(file: Upload) -> Element:
    page = lxml.html.Element("html")
    try:
        document = docx.Document(checked_zip(file, MAX_UNPACKED_BYTES))
        styles: dict[str, Settings] = {}
        for style in [*document.styles] * 2:  # twice, as a style may be based on a later one
            styles[style.style_id] = _settings(style.element, styles)
        _copy(document.element.body, page, styles)
        for link in document.part.rels.values():
            if link.reltype.endswith(("/header", "/footer", "/footnotes", "/endnotes", "/comments")):
                SubElement(page, "footer").text = "".join(
                    parse_xml(link.target_part.blob).xpath("//*[local-name()='t']/text()")
                )
    except FileError:
        raise
    except Exception:  # a damaged archive fails in many ways
        raise FileError(
            t("{name} is not a Word document that can be read. Save it again as .docx or PDF.", name=file.name)
        ) from None
    return page


def _settings(node: Element, styles: dict[str, Settings]) -> Settings:
    """The formatting that is switched on, by a style or by hand."""
    own = {QName(setting).localname: setting.get(qn("w:val"), "on") for setting in _SETTINGS(node)}
    style = own.get("pStyle") or own.get("rStyle") or own.get("basedOn", "")
    return {name: value for name, value in (styles.get(style, {}) | own).items() if value not in ("0", "false", "off")}


def _copy(source: Element, parent: Element, styles: dict[str, Settings]) -> None:
    for node in source.iterchildren("*"):
        match QName(node).localname:
            case "t" | "delText":
                SubElement(parent, "span").text = node.text
            case "tab":
                SubElement(parent, "span").text = " "
            case "noBreakHyphen":
                SubElement(parent, "span").text = "-"
            case "txbxContent":  # a text box follows the paragraph that it is pinned to
                paragraph = parent.xpath("ancestor-or-self::*[@word='p']")[-1]
                _copy(node, SubElement(paragraph.getparent(), "div"), styles)
            case "Fallback" | "moveFrom" | "pPr" | "rPr":  # the first two repeat text that stands elsewhere
                pass
            case name if name in _TAGS:
                element = SubElement(parent, _TAGS[name], word=name)
                _format(element, _settings(node, styles))
                _copy(node, element, styles)
            case _:
                _copy(node, parent, styles)


def _format(element: Element, settings: Settings) -> None:
    style = settings.get("name", "").lower()
    match element.tag:
        case "td":
            element.set("colspan", settings.get("gridSpan", "1"))
            element.set("merged", settings.get("vMerge", ""))
        case "span" if "strike" in settings or "dstrike" in settings:
            element.tag = "s"
        case "span" if "vanish" in settings:
            element.tag = "template"
        case "span" if "b" in settings:
            element.tag = "b"
        case "p" if style.startswith("toc"):
            element.tag = "nav"
        case "p" if style == "title":
            element.tag = "h1"
        case "p" if style.startswith("heading") or settings.get("outlineLvl", "9") != "9":
            element.tag = f"h{min(int(settings.get('outlineLvl', 0)) + 2, 6)}"
        case "p" if style.startswith("list") or "numId" in settings:
            element.tag = "li"
            element.set("depth", re.sub(r"\D", "", style) or str(int(settings.get("ilvl", 0)) + 1))  # "List Bullet 2"
