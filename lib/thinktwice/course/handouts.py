"""Lessons as HTML handouts and slides. Each is one file that needs no network, unlike nbconvert's.

A cell's slide type says where it goes, as in nbconvert. reveal.js shows the slides, and none is ever cut in two.
"""

import base64
import html
import itertools
import mimetypes
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import jinja2
import mistune
import nbformat
from markupsafe import Markup

from ..errors import FileError
from ..language import LANGUAGES, language_of, t, translate
from ..settings import digest, write_whole
from ..views.parts import join, table, tag
from ..views.replies import ORIGINS
from .grading import speaking
from .record import read_notebook

PAGES = Path(__file__).with_name("pages")
TRANSLATIONS = re.compile(r"(?:\s*> \*\*[^*\n]*译文.*(?:\n>.*)*)*")  # quotations such as "> **回复的译文**：…"
BEFORE_HEADING = re.compile(r"(?m)(?<!</h[123]>\n)(?<!<blockquote>\n)^(?=<h[123]>)")  # unless it follows another


@dataclass
class Segment:
    """A cell, or the part of a text cell from one heading to the next."""

    slide_type: str  # "slide", "subslide", "fragment", "notes" or "skip"; with any other, it joins the slide before
    body: Markup


def export(path: Path, folder: Path) -> list[Path]:
    """Write a notebook's handout and slides, from its saved outputs. A Markdown file is a notebook of one cell."""
    cells = _cells(path)
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    title, language = text.partition("\n")[0].lstrip("# ") or path.stem, language_of(text)
    with speaking(language):
        pieces = _pieces(cells, path)
    stem, source = path.stem, digest(str(path.resolve()))
    for kind in {"exercises", "solutions"} & set(path.resolve().parts[-3:-1]):
        stem = f"{path.stem}.{kind}"
    handout, slides = _targets(folder, stem, [".handout.html", ".slides.html"], source)
    _write(handout, "handout", title, language, source, join(*(piece.body for piece in pieces)))
    _write(slides, "slides", title, language, source, _deck(pieces))
    return [handout, slides]


def write_index(folder: Path, language: str) -> Path:
    """A page of links to everything that has been exported to this folder."""
    rows = []
    for slides in sorted(folder.glob("*.slides.html")):
        title = re.search("<title>(.*?)</title>", slides.read_text(encoding="utf-8", errors="replace"))
        names = slides.name, slides.name.removesuffix("slides.html") + "handout.html"
        links = (Markup('<a href="{}">{}</a>').format(quote(name), name) for name in names)
        rows.append([html.unescape(title[1]) if title else "", *links])
    with speaking(language):
        header = ["", t("Slides"), t("Handout")]
    [target], body = _targets(folder, "index", [".html"], "index"), join(tag("h1", "Think Twice"), table(header, rows))
    _write(target, "handout", "Think Twice", language, "index", body)
    return target


def _cells(path: Path) -> list[Any]:
    if path.suffix != ".md":
        return list(read_notebook(path).cells)
    try:
        return [nbformat.v4.new_markdown_cell(path.read_text(encoding="utf-8-sig"))]
    except (OSError, UnicodeError):
        raise FileError(f"{path} is missing, or is not UTF-8 text. Check the path.") from None


def _slide_types(cells: list[Any]) -> list[str]:
    """The notebook's own. If it has none, each text begins a slide, and a prediction's answer waits for a key."""
    chosen = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    if set(chosen) - {None, "", "-"}:
        return chosen
    types = ["slide"]
    for before, cell in itertools.pairwise(cells):
        if before.get("outputs") and cell.cell_type == "markdown" and re.match(r"(?s)[^#].*\n#{1,3} ", cell.source):
            types.append("-")  # a remark on that output, before the next heading
        elif cell.cell_type == "markdown" or before.get("outputs"):
            types.append("slide")
        elif before.cell_type == "markdown" and "predict" in before.metadata.get("tags", []):
            types.append("fragment")
        else:
            types.append("-")
    return types


def _pieces(cells: list[Any], path: Path) -> list[Segment]:
    pieces: list[Segment] = []
    for number, (cell, slide_type) in enumerate(zip(cells, _slide_types(cells), strict=False)):
        if cell.cell_type == "markdown":
            text = cell.source
            if pieces and cells[number - 1].get("outputs") and (found := TRANSLATIONS.match(text)):
                pieces[-1].body += _markdown(found[0], path)
                text = text[found.end() :]
            for part in filter(str.strip, BEFORE_HEADING.split(_markdown(text, path))):
                pieces.append(Segment(slide_type, Markup(part)))
                if slide_type not in ("skip", "notes"):
                    slide_type = "slide"
        elif cell.cell_type == "code" and cell.source.strip():
            code, body = Markup('<pre class="code">{}</pre>').format(cell.source), _outputs(cell, path)
            if _is_panel(cell) and (result := _result_for(number, cells, path)):
                body += tag("p", tag("i", t("A saved result from this lesson:"))) + _outputs(result, path)
            if slide_type == "fragment" and body:  # the class predicts the output from the code
                pieces += [Segment("-", code), Segment("fragment", body)]
            else:
                pieces.append(Segment(slide_type, code + body))
    return pieces


def _deck(pieces: list[Segment]) -> Markup:
    """reveal.js takes a section for each slide, and inside that one for each subslide."""
    stacks: list[list[Markup]] = []
    fragment = 0  # the pieces that follow a fragment appear with it
    for piece in pieces:
        if piece.slide_type == "skip":
            continue
        if piece.slide_type == "slide" or not stacks:
            stacks.append([])
        if piece.slide_type == "subslide" or not stacks[-1]:
            stacks[-1].append(Markup())
            fragment = 0
        if piece.slide_type == "fragment":
            fragment += 1
        wrapper = Markup("<div>{}</div>")
        if piece.slide_type == "notes":
            wrapper = Markup('<aside class="notes">{}</aside>')
        elif fragment:
            wrapper = Markup('<div class="fragment" data-fragment-index="{1}">{0}</div>')
        stacks[-1][-1] += wrapper.format(piece.body, fragment)
    return join(*(tag("section", *(tag("section", slide) for slide in stack)) for stack in stacks))


def _is_panel(cell: Any) -> bool:
    return any(output.get("data", {}).get("text/plain", "").startswith("<panel: ") for output in cell.outputs)


def _result_for(panel: int, cells: list[Any], path: Path) -> Any:
    """A panel needs a kernel. It is shown with the cell that its tag result:ID names, else the latest model's reply."""
    results = {"result:none": None} | {f"result:{cell.get('id')}": cell for cell in cells if cell.get("outputs")}
    for name in cells[panel].metadata.get("tags", []):
        if name in results:
            return results[name]
        if name.startswith("result:"):
            raise FileError(f"{path.name} has the tag {name}, but no such cell with output. Correct the tag.")
    badge = "|".join(translate(language, words, {}) for words, _ in ORIGINS.values() for language in LANGUAGES)
    return next((cell for cell in reversed(cells[:panel]) if re.search(badge, str(cell.get("outputs")))), None)


def _markdown(text: str, notebook: Path) -> Markup:
    def embed(image: re.Match[str]) -> str:
        file, kind = notebook.parent / unquote(image[1]), mimetypes.guess_type(image[1])[0] or ""
        if not (kind.startswith("image/") and file.is_file()):
            return image[0]
        return f'<img src="data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"'

    page = re.sub(r'<img src="([^"]+)"', embed, str(mistune.html(text)))
    page = re.sub(r'<a href="([^"/:]+)\.ipynb"', r'<a href="\1.handout.html"', page)
    return Markup(re.sub(r'<a href="[^":]+">(.*?)</a>', lambda link: link[0 if ".html" in link[0] else 1], page))


def _outputs(cell: Any, notebook: Path) -> Markup:
    return join(*(_output(output, notebook) for output in cell.outputs))


def _output(output: Any, notebook: Path) -> Markup:
    data = output.get("data", {})
    for kind in "text/html", "image/svg+xml":
        if kind in data:
            return Markup(data[kind])
    for kind in "image/png", "image/jpeg":
        if kind in data:
            return Markup('<img src="data:{};base64,{}">').format(kind, data[kind])
    if "text/markdown" in data:
        return _markdown(data["text/markdown"], notebook)
    text = output.get("text") or data.get("text/plain") or output.get("evalue", "")
    return Markup('<pre class="printed">{}</pre>').format(text)


def _targets(folder: Path, stem: str, endings: list[str], source: str) -> list[Path]:
    """The first names that are free, or that hold an earlier export of the same source."""
    mark = f'<meta name="source" content="{source}">'.encode()
    name, numbers = stem, itertools.count(2)
    while True:
        files = [folder / f"{name}{ending}" for ending in endings]
        if all(mark in file.read_bytes()[:500] for file in files if file.exists()):
            return files
        name = f"{stem}-{next(numbers)}"


def _write(target: Path, kind: str, title: str, language: str, source: str, body: Markup) -> None:
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(PAGES), autoescape=True)
    pages.globals["bundled"] = lambda name: Markup((PAGES / name).read_text(encoding="utf-8"))
    page = pages.get_template(f"{kind}.html").render(
        kind=kind, title=title, language=language, source=source, body=body
    )
    write_whole(target, page)
