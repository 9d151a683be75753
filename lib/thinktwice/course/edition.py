"""Build the Chinese edition from the English notebooks and translations/zh: python -m thinktwice.course.edition"""

import argparse
import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..errors import ThinkTwiceError
from ..settings import lessons_folder, write_whole
from .exercises.build import write_exercise
from .record import read_notebook, record, replay, write_notebook

FOLDERS = ("notebooks", "solutions", "extras")
STRING_OR_COMMENT = re.compile(r"""(?s:\"\"\".*?\"\"\")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*""")
IMPORTS = re.compile(r"import thinktwice as tt((?:\nfrom thinktwice.*)*)")
FIGURE_TEXT = re.compile(r"(?<=>)[^<]+(?=</(?:text|title)>)")


def originals(root: Path) -> list[Path]:
    return [path for folder in FOLDERS for path in sorted((root / folder).glob("*.ipynb"))]


def chinese_path(path: Path) -> Path:
    return path.parent / "zh" / path.name


def fingerprint(english: str) -> str:
    return hashlib.sha256(english.encode()).hexdigest()[:6]


def wording(cell: Any) -> str:
    """What a translator has to read: all of a Markdown cell, or a code cell's comments and strings of several words."""
    if cell.cell_type != "code":
        return str(cell.source)
    return "\n".join(text for text in STRING_OR_COMMENT.findall(cell.source) if " " in text and text[:3] != "###")


def translate(path: Path) -> tuple[Any, list[str]]:
    """An English notebook in Chinese, and whatever is missing, stale or orphaned in its translation."""
    name = f"translations/zh/{path.parent.name}/{path.stem}.toml"
    file, notebook, faults = path.parents[1] / name, read_notebook(path), []
    tables = read_toml(file) if file.exists() else {}
    unused = {(kind, cell): entry for kind in ("markdown", "code") for cell, entry in tables.get(kind, {}).items()}
    for cell in notebook.cells:
        entry, mark = unused.pop((cell.cell_type, cell.id), {}), fingerprint(wording(cell))
        if mark not in entry:
            if entry or wording(cell):
                key = f"[code.{cell.id}.{mark}]" if cell.cell_type == "code" else f"{cell.id}.{mark}"
                faults.append(f"{name}: {'stale' if entry else 'missing'}: {key}\n{cell.source}")
        elif cell.cell_type == "code":
            for english, chinese in entry[mark].items():
                if english not in cell.source:
                    faults.append(f"{name}: orphaned: cell {cell.id} no longer has {english}")
                cell.source = cell.source.replace(english, chinese)
        else:
            cell.source = entry[mark].strip()
    faults += [f"{name}: orphaned: there is no {kind} cell {cell}" for kind, cell in unused]
    _choose_chinese([cell for cell in notebook.cells if cell.cell_type == "code"])
    return notebook, faults


def _choose_chinese(cells: list[Any]) -> None:
    """Set the language just after the kit is imported."""
    code = "\n".join(cell.source for cell in cells)
    used = ", ".join(name for name in ("localised", "translated") if re.search(rf"\b{name}(\(|, )", code))
    for cell in cells:
        if found := IMPORTS.search(cell.source):
            imports = found[1].split("\n")[1:] + ([f"from thinktwice.bilingual import {used}"] if used else [])
            lines = ["import thinktwice as tt", *sorted(imports), "", 'tt.set_language("zh")']
            cell.source = cell.source.replace(found[0], "\n".join(lines))
            return


def figures(root: Path) -> Iterator[tuple[Path, str, list[str]]]:
    """For each diagram: where its Chinese one goes, its SVG, and the faults of its translation."""
    tables = read_toml(root / "translations/zh/figures.toml")
    for path in sorted((root / "notebooks/figures").glob("*.svg")):
        svg, words = path.read_text(encoding="utf-8"), tables.get(path.stem, {})
        english, place = FIGURE_TEXT.findall(svg), f"translations/zh/figures.toml: [{path.stem}]"
        faults = [f"{place} missing: {text}" for text in english if text not in words]
        for text, chinese in words.items():
            if text in english:
                svg = svg.replace(f">{text}</", f">{chinese}</")
            else:
                faults.append(f"{place} orphaned: {text}")
        yield root / "notebooks/zh/figures" / path.name, svg.replace("<svg ", '<svg lang="zh-CN" ', 1), faults


def todo(root: Path) -> list[str]:
    """Everything that a translator has to attend to."""
    faults = [fault for path in originals(root) for fault in translate(path)[1]]
    faults += [fault for *_, found in figures(root) for fault in found]
    for file in sorted((root / "translations/zh").glob("*/*.toml")):
        if not (root / file.parent.name / f"{file.stem}.ipynb").exists():
            faults.append(f"{file.relative_to(root).as_posix()}: orphaned: there is no such notebook")
    mark = f"<!-- Translates README.md {fingerprint((root / 'README.md').read_text(encoding='utf-8'))} -->"
    if not (readme := root / "README.zh.md").exists() or mark not in readme.read_text(encoding="utf-8"):
        faults.append(f"README.zh.md: stale: bring it up to date, and end it with {mark}")
    return faults


def build(root: Path, paths: list[Path], live: bool = False, reuse: bool = False) -> None:
    """Write these notebooks' Chinese editions. Their outputs are replayed, or with `live`, recorded in Chinese."""
    for target, svg, _ in figures(root):
        write_whole(target, svg)
    for path in paths:
        notebook, faults = translate(path)
        if faults:
            raise ThinkTwiceError("\n\n".join([f"The translation of {path.name} is behind.", *faults]))
        target = chinese_path(path)
        if live:
            write_notebook(notebook, target)
            record([target], reuse)
        else:
            print(f"Building {target}", file=sys.stderr, flush=True)
            replay(notebook, target)
        if path.parent.name == "solutions":
            write_exercise(notebook, root / "exercises/zh" / path.name)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m thinktwice.course.edition", description="Build the zh/ folders.")
    parser.add_argument("notebooks", nargs="*", type=Path, help="English notebooks to rebuild (default: all)")
    parser.add_argument("--todo", action="store_true", help="only print what is missing, stale or orphaned")
    parser.add_argument("--record", action="store_true", help="run them live, and save their own recordings")
    parser.add_argument("--reuse", action="store_true", help="with --record, ask the model only what is new")
    options, root = parser.parse_args(), lessons_folder().parent.resolve()
    paths = [path.resolve() for path in options.notebooks] or originals(root)
    for path in paths:
        if path not in originals(root):
            parser.error(f"{path} is not an English notebook in {' or '.join(FOLDERS)}")
    try:
        if not options.todo:
            build(root, paths, options.record, options.reuse)
        if options.todo or not options.notebooks:
            sys.exit("\n\n".join(todo(root)) or 0)
    except ThinkTwiceError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
