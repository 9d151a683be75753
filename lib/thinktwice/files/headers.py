"""Recognise a column by its name. The names are in headers.toml."""

import re
import unicodedata
from pathlib import Path

from ..datafiles import read_toml

_NAMES = read_toml(Path(__file__).with_name("headers.toml"))
_ITEMS = ("question", "answer", "rule", "fact")
_BOOKKEEPING = re.compile(
    r"|unnamed|index|idx|row|n|nr|.*(?:id|no|num|number)|point|mark|score|weight|difficulty|level|grade|year"
    r"|week|page|chapter|unit|step|.*号|分值|分数|难度|年级"
)


def simplify(cell: str) -> str:
    """A header without case, spaces, notes in brackets, numbering or a plural: "Answers (2)" is "answer"."""
    if len(cell) > 60:
        return ""
    name = re.sub(r"(?<=.)[(\[].*", "", unicodedata.normalize("NFKC", cell).casefold())
    return re.sub(r"[\W\d_]", "", re.sub(r"(?<=.)#", "no", name)).removesuffix("s")


def rank(cell: str, kind: str) -> int:
    """1 for a usual name of this kind of column, 2 for a possible one, 0 for anything else."""
    name = simplify(cell)
    if len(name) < 2 and name != cell.casefold():  # "Q1" and "As" are not "q" and "a"
        return 0
    if name in _NAMES[kind]["usual"]:
        return 1
    return 2 if name in _NAMES[kind]["possible"] else 0


def is_known(cell: str) -> bool:
    return any(rank(cell, kind) for kind in _ITEMS)


def names_a_list(line: str) -> bool:
    """Whether a line ends in a word for what follows it, as "Library rules" and "仓库周报" do."""
    last = line[-2:] if line[-1:] >= "一" else line.rpartition(" ")[2]
    return len(last) > 1 and (is_usual(last) or bool(rank(last, "title") or rank(last, "rule")))


def is_usual(cell: str) -> bool:
    return any(rank(cell, kind) == 1 for kind in _ITEMS)


def is_bookkeeping(cell: str) -> bool:
    """Whether a column such as "ID" or "Points" holds numbers that are plainly not answers."""
    return bool(_BOOKKEEPING.fullmatch(simplify(cell)))


def is_label(cell: str) -> bool:
    """Whether a cell could be a header or a title: a few words that are not a sentence."""
    return len(cell.split()) <= 4 and not re.search(r"^[\W]?\d|[?？。!=]|\w{4}\.$", cell)
