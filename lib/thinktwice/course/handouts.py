"""Lessons as HTML handouts and slides. Each is one file that needs no network, unlike nbconvert's.

This file decides where a slide must begin. In the browser, slides.js splits those that do not fit.
"""

import base64
import html
import itertools
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import mistune
import nbformat
from markupsafe import Markup

from ..errors import FileError
from ..language import language_of, t, translate
from ..settings import digest, write_whole
from ..views.parts import join, table, tag
from ..views.replies import ORIGINS
from .grading import speaking
from .record import read_notebook

PAGE, SCRIPT = Path(__file__).with_name("handout.html"), Path(__file__).with_name("slides.js")
TRANSLATIONS = re.compile(r"(?:\s*> \*\*[^*\n]*译文.*(?:\n>.*)*)*")  # quotations such as "> **回复的译文**：…"


def export(path: Path, folder: Path) -> list[Path]:
    """Write a notebook's handout and slides, from its saved outputs. A Markdown file is a notebook of one cell."""
    cells = _cells(path)
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    title, language = text.partition("\n")[0].lstrip("# ") or path.stem, language_of(text)
    with speaking(language):
        body = join(*(tag("section", *slide) for slide in _slides(cells, path)))
    kind = next((part for part in path.resolve().parts[-3:-1] if part in ("exercises", "solutions")), None)
    stem, source = f"{path.stem}.{kind}" if kind else path.stem, digest(str(path.resolve()))
    targets = _targets(folder, stem, [".handout.html", ".slides.html"], source)
    for target, form in zip(targets, ("handout", "slides"), strict=True):
        _write(target, kind=form, title=title, language=language, source=source, body=body)
    return targets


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
    _write(target, kind="handout", title="Think Twice", language=language, source="index", body=body)
    return target


def _cells(path: Path) -> list[Any]:
    if path.suffix != ".md":
        return list(read_notebook(path).cells)
    try:
        return [nbformat.v4.new_markdown_cell(path.read_text(encoding="utf-8-sig"))]
    except (OSError, UnicodeError):
        raise FileError(f"{path} is missing, or is not UTF-8 text. Check the path.") from None


def _slides(cells: list[Any], path: Path) -> list[list[Markup]]:
    """Each text and each heading begins a slide. Code joins the text before it, unless that asks for a prediction."""
    slides: list[list[Markup]] = [[]]
    for number, cell in enumerate(cells):
        before = cells[number - 1] if number else None
        if cell.cell_type == "markdown":
            text = cell.source
            if before and before.get("outputs") and (found := TRANSLATIONS.match(text)) and found[0]:
                slides[-1][-1] = _together(slides[-1][-1], _markdown(found[0], path))
                text = text[found.end() :]
            parts = re.split(r"(?m)(?<!</h[123]>\n)^(?=<h[123]>)", _markdown(text, path))
            slides += [[Markup(part)] for part in parts if part.strip()]
        elif cell.cell_type == "code" and cell.source.strip():
            if before and before.cell_type == "markdown" and _asks(before) and cell.outputs:
                slides.append([])
            slides[-1] += [tag("pre", cell.source), *(_output(output, path) for output in cell.outputs)]
            if _is_panel(cell) and (result := _result_for(cell, cells[:number], cells, path)):
                label = t("A saved result from this lesson:")
                slides[-1].append(_together(tag("p", tag("i", label)), *(_output(o, path) for o in result.outputs)))
    return [slide for slide in slides if slide]


def _asks(cell: Any) -> bool:
    last = cell.source.strip().rpartition("\n\n")[2]
    return "predict" in cell.metadata.get("tags", []) or bool(re.search("[?？]", TRANSLATIONS.sub("", last)))


def _is_panel(cell: Any) -> bool:
    return any(output.get("data", {}).get("text/plain", "").startswith("<panel: ") for output in cell.outputs)


def _result_for(panel: Any, earlier: list[Any], cells: list[Any], path: Path) -> Any:
    """A panel needs a kernel. It is shown with the cell that its tag result:ID names, else the latest model's reply."""
    saved = {cell.get("id"): cell for cell in cells if cell.get("outputs")}
    for name in (name.removeprefix("result:") for name in panel.metadata.get("tags", []) if name.startswith("result:")):
        if name not in (*saved, "none"):
            raise FileError(f"{path.name} has the tag result:{name}, but no such cell with output. Correct the tag.")
        return saved.get(name)
    badge = "|".join(translate(language, words, {}) for words, _ in ORIGINS.values() for language in ("en", "zh"))
    return next((cell for cell in reversed(earlier) if re.search(badge, str(cell.get("outputs")))), None)


def _together(*parts: Markup) -> Markup:
    return Markup('<div class="together">{}</div>').format(join(*parts))


def _markdown(text: str, notebook: Path) -> Markup:
    def embed(image: re.Match[str]) -> str:
        file, kind = notebook.parent / unquote(image[1]), mimetypes.guess_type(image[1])[0] or ""
        if not (kind.startswith("image/") and file.is_file()):
            return image[0]
        return f'<img src="data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"'

    page = re.sub(r'<img src="([^"]+)"', embed, str(mistune.html(text)))
    page = re.sub(r'<a href="([^"/:]+)\.ipynb"', r'<a href="\1.handout.html"', page)
    return Markup(re.sub(r'<a href="[^":]+">(.*?)</a>', lambda link: link[0 if ".html" in link[0] else 1], page))


def _output(output: Any, notebook: Path) -> Markup:
    data = output.get("data", {})
    if "text/html" in data or "image/svg+xml" in data:
        return Markup(data.get("text/html") or data["image/svg+xml"])
    if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
        return Markup('<img src="data:{};base64,{}">').format(kind, data[kind])
    if "text/markdown" in data:
        return _markdown(data["text/markdown"], notebook)
    text = output.get("text") or data.get("text/plain") or output.get("evalue", "")
    return Markup('<pre class="printed">{}</pre>').format(text)


def _targets(folder: Path, stem: str, endings: list[str], source: str) -> list[Path]:
    """The first names that are free, or that hold an earlier export of the same source."""
    mark = f'<meta name="source" content="{source}">'.encode()
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    choices = ([folder / f"{name}{ending}" for ending in endings] for name in stems)
    return next(files for files in choices if all(not f.exists() or mark in f.read_bytes()[:500] for f in files))


def _write(target: Path, **fields: str) -> None:
    fields["script"] = Markup(SCRIPT.read_text(encoding="utf-8") if fields["kind"] == "slides" else "")
    write_whole(target, re.sub(r"\{\{(\w+)\}\}", lambda f: join(fields[f[1]]), PAGE.read_text(encoding="utf-8")))
