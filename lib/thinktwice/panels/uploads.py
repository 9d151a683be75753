"""Reading an uploaded file: its sheets are put on offer, and what was read and what was left out are shown."""

import threading
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from ipywidgets import Dropdown
from markupsafe import Markup

from ..ali.auditing.rulebook import Rulebook, open_rules
from ..files import Problem, Table, Upload, load_rules, load_table
from ..files.reading import read_sheets
from ..language import t
from ..models import Model, watcher
from ..views.parts import folded, join, table
from .controls import reveal

Reader = Callable[..., Any]  # called as read(file, sheet=…), like `load_table`
MOST_SHOWN = 50
_WITH_SHEETS = (".xlsx", ".xlsm", ".json")
_WITH_TABLES = (".docx", ".html", ".htm", ".md")
_ONE_AT_A_TIME = threading.Lock()  # warnings are caught for the whole process


def read_upload(file: Upload, read: Reader, picker: Dropdown) -> Any:
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always", UserWarning)
        suffixes = _WITH_SHEETS + _WITH_TABLES if read is load_table else _WITH_SHEETS
        if not picker.value and file.name.lower().endswith(suffixes):
            names = [sheet.name for sheet in read_sheets(file, None, "table") if sheet.name]
            picker.options = [(t("(all that fit)"), ""), *zip(names, names, strict=True)]
            reveal(picker, names)
        found = read(file, sheet=picker.value or None)
    for remark in dict.fromkeys(str(remark.message) for remark in remarks if remark.category is UserWarning):
        watcher().notice(remark)
    return found


def read_rules(core: Model, file: Upload, sheet: str | None) -> Rulebook:
    if sheet:
        return Rulebook(tuple(load_rules(file, sheet=sheet)))
    return open_rules(file, core)


def what_was_read(name: str, found: Table | Rulebook | list[Any]) -> Markup:
    """The start of what a file gave, so that a misreading shows at once."""
    rows: list[Iterable[object]]
    if isinstance(found, Table):
        header = found.columns
        rows = [row.values() for row in found.rows]
    elif isinstance(found, Rulebook):
        header = t("Rule"), t("Source")
        rows = [[rule.text, rule.source] for rule in found.rules]
        rows += [[t("Left out: {clause}", clause=clause.text), clause.source] for clause in found.set_aside]
    elif isinstance(found[0], Problem):
        header = t("Question"), t("Answer")
        rows = [[problem.question, problem.answer] for problem in found]
    else:
        header = (t("Facts"),)
        rows = [[fact] for fact in found]
    shown = rows[:MOST_SHOWN]
    count = t("Showing {shown:,} of {count:,}.", shown=len(shown), count=len(rows))
    return folded(join(t("✓ Read {file}.", file=name), " ", count), table(header, shown))
