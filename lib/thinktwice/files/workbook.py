"""Read an .xlsx workbook."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

import openpyxl

from ..errors import FileError
from ..language import retell, t
from .formulas import Calculator, Formula, Place
from .opening import TOO_BIG, check_unpacked
from .sheets import MAX_CELLS, MAX_ROWS, MAX_UNPACKED_BYTES, Cell, Sheet, Unreadable, collect

_LAST_ROW = 1_048_576  # of any Excel sheet


def read_workbook(name: str, content: bytes) -> list[Sheet]:
    """Every visible sheet, with each formula's saved value."""
    try:
        _check_archive(name, content)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that do not matter here
            written, saved = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=values, keep_links=False)
                for values in (False, True)
            )
            pages = [page for page in written.worksheets if page.sheet_state == "visible"]
            return [_sheet(Sheet(name, p.title if len(pages) > 1 else ""), p, saved[p.title]) for p in pages]
    except FileError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in the zip and XML readers
        raise FileError(
            t(
                "{name} is damaged or is not an Excel workbook. Open it and save it again as .xlsx or CSV. If it is "
                "really a CSV file, end its name with .csv.",
                name=name,
            )
        ) from error


def _check_archive(name: str, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_unpacked(name, archive, MAX_UNPACKED_BYTES)
        sheets = [part for part in archive.namelist() if part.startswith("xl/worksheets/")]
        if not sheets:
            raise FileError(
                t("{name} is a zip archive or another kind of document. Save it as .xlsx or CSV.", name=name)
            )
        if sum(archive.read(part).count(b"</c></row>") for part in sheets) > MAX_ROWS:
            raise FileError(
                t(
                    "{name}: there are more than {most:,} rows. {advice}",
                    name=name,
                    most=MAX_ROWS,
                    advice=retell(TOO_BIG),
                )
            )


def _sheet(sheet: Sheet, written: Any, saved: Any) -> Sheet:
    cells = dict(_cells(sheet, written))
    grid = {place: _value(cell) for place, cell in cells.items()}
    if any(isinstance(value, Formula) for value in grid.values()):
        grid |= {place: _value(cell) for place, cell in _cells(sheet, saved) if place in grid}
    calculator = Calculator(grid)
    rows: dict[int, list[Cell]] = {}
    for (number, column), cell in cells.items():
        row = rows.setdefault(number, [])
        row += [""] * (column - len(row) - 1) + [_as_shown(calculator.value((number, column)), cell)]
    return replace(sheet, rows=collect(sheet, rows.items()))


def _cells(sheet: Sheet, page: Any) -> Iterator[tuple[Place, Any]]:
    page.reset_dimensions()  # the size that a sheet declares is often wrong
    total = 0
    for number, cells in enumerate(page.iter_rows(), 1):
        total += len(cells)
        if total > MAX_CELLS or number > _LAST_ROW:
            raise sheet.error(
                0, t("there are more than {most:,} cells. {advice}", most=MAX_CELLS, advice=retell(TOO_BIG))
            )
        for column, cell in enumerate(cells, 1):
            if cell.value is not None or cell.data_type == "str":  # "str" is a formula that gave ""
                yield (number, column), cell


def _value(cell: Any) -> Cell | Formula:
    value = "" if cell.value is None else cell.value
    if cell.data_type == "f":
        return Formula(value if isinstance(value, str) else "=")
    if cell.data_type == "e":
        return Unreadable(
            t(
                "cell {coordinate} shows the error {value}. Correct it and save again.",
                coordinate=cell.coordinate,
                value=value,
            )
        )
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | date):
        return value
    return str(value).replace("_x000D_", "").replace("\r\n", "\n")


def _as_shown(value: Cell, cell: Any) -> Cell:
    """A number as Excel shows it: 0.25 formatted as 25% is 25, and 15 digits are kept."""
    if not isinstance(value, int | float):
        return value
    value *= 100 if _is_percent(cell) else 1
    if isinstance(value, int):
        return value
    return float(f"{value:.15g}") if math.isfinite(value) else Unreadable(t("a number is too large. Correct it."))


def _is_percent(cell: Any) -> bool:
    return "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
