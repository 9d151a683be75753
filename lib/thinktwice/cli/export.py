"""thinktwice export"""

import argparse
from pathlib import Path

from ..course.copies import LEDGER
from ..course.handouts import export, write_index
from ..errors import FileError
from ..language import LANGUAGES
from ..settings import lessons_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "notebooks, folders, or a copy made by `thinktwice lab FOLDER`; default: the copy here, else the course"
    parser.add_argument("notebooks", nargs="*", type=Path, help=about)
    parser.add_argument("--out", type=Path, default=Path("handouts"), metavar="FOLDER", help="default: handouts")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")


def run(options: argparse.Namespace) -> None:
    edition = "" if options.lang == "en" else options.lang
    for path in [page for given in options.notebooks or [nearest_course()] for page in pages(given, edition)]:
        print(f"{path}:", *export(path, options.out / edition), sep="\n  ")
    print(f"Open {write_index(options.out / edition, options.lang)}")


def nearest_course() -> Path:
    places = Path.cwd(), Path("think-twice"), *Path.cwd().parents
    return next((place for place in places if (place / LEDGER).exists()), lessons_folder().parent)


def pages(path: Path, edition: str) -> list[Path]:
    if not path.is_dir():
        return [path]
    folders = [path / name / edition for name in ("notebooks", "extras")] if (path / "notebooks").is_dir() else [path]
    if not (found := [file for f in folders for file in sorted(f.glob("[!.]*")) if file.suffix in (".ipynb", ".md")]):
        raise FileError(f"There are no notebooks in {path}. Check the path.")
    return found
