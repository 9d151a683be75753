"""Read an .xlsx workbook."""

import re
import warnings
from bisect import bisect
from datetime import timedelta
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from ..errors import FileError
from ..language import t
from .formulas import Calculator, Place
from .items import Upload
from .opening import checked_zip
from .sheets import MAX_CELLS, Sheet, Unreadable

MAX_UNPACKED_BYTES = 20_000_000
_LAST_ROW = 1_048_576  # of any Excel sheet

Rows = dict[int, dict[int, object]]  # by row, then by column


def read_workbook(file: Upload) -> list[Sheet]:
    """Every visible sheet, with each formula's saved value."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that do not matter here
            archive = checked_zip(file, MAX_UNPACKED_BYTES)
            written, saved = (
                openpyxl.load_workbook(archive, read_only=True, data_only=values, keep_links=False)
                for values in (False, True)
            )
        pages = [page for page in written.worksheets if page.sheet_state == "visible"]
        return [_filled(Sheet(file.name, p.title if len(pages) > 1 else ""), p, saved[p.title]) for p in pages]
    except FileError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in the zip and XML readers
        raise FileError(
            t(
                "{name} is damaged or is not an Excel workbook. Open it and save it again as .xlsx or CSV. If it is "
                "really a CSV file, end its name with .csv.",
                name=file.name,
            )
        ) from error


def _filled(sheet: Sheet, written: Any, saved: Any) -> Sheet:
    cells = _cells(sheet, written)
    if any(cell.data_type == "f" for cell in cells.values()):
        cells |= _cells(sheet, saved)
    values = {place: _value(cell) for place, cell in cells.items()}
    calculator = Calculator(values, {place: values[place] for place, cell in cells.items() if cell.data_type == "f"})
    rows: Rows = {}
    for (number, column), cell in cells.items():
        rows.setdefault(number, {})[column] = _as_shown(calculator.value((number, column)), cell)
    _fill_merged(sheet, written, rows)
    return sheet.fill((number, list(map(row.get, range(1, max(row) + 1)))) for number, row in rows.items())


def _cells(sheet: Sheet, page: Any) -> dict[Place, Any]:
    page.reset_dimensions()  # the size that a sheet declares is often wrong
    found, total = {}, 0
    for number, cells in enumerate(page.iter_rows(), 1):
        total += len(cells)
        if total > MAX_CELLS or number > _LAST_ROW:
            raise sheet.too_long()
        for column, cell in enumerate(cells, 1):
            if cell.value is not None or cell.data_type == "str":  # "str" is a formula that gave ""
                found[number, column] = cell
    return found


def _value(cell: Any) -> Any:
    match cell.value:
        case value if cell.data_type == "e":
            message = t("cell {coordinate} shows the error {value}. Correct it and save again.")
            return Unreadable(message.format(coordinate=cell.coordinate, value=value))
        case str() as text:
            return text.replace("_x000D_", "").replace("\r\n", "\n")
        case _ if cell.data_type == "f":  # an array formula, which is never worked out
            return "="
        case bool() as truth:  # as text, so that no formula takes it for 1
            return str(truth).lower()
        case timedelta() as length:  # formatted as [h]:mm
            return f"{length.total_seconds() / 60:.6f} min"
    return cell.value


def _as_shown(value: object, cell: Any) -> object:
    """A number as Excel shows it: 0.25 formatted as 25% is 25, and 15 digits are kept."""
    if isinstance(value, int | float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or ""):
        value *= 100
    return float(f"{value:.15g}") if isinstance(value, float) else value


def _fill_merged(sheet: Sheet, page: Any, rows: Rows) -> None:
    """A name or a date that is merged down several rows belongs to each. An amount counts once."""
    with page._get_source() as source:  # openpyxl lists merged cells only if it loads the whole sheet
        ranges = re.findall(r'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', source.read().decode(errors="replace"))
    numbers = list(rows)
    for cells in ranges:
        column, top, _, bottom = range_boundaries(cells)
        value = rows.get(top, {}).get(column)
        if column > 1 and bottom > top and isinstance(value, int | float):
            message = t("{place}: the merged cells {cells} count once, in their first row.")
            sheet.note(message.format(place=sheet.place(), cells=cells))
        elif value is not None:
            for number in numbers[bisect(numbers, top) : bisect(numbers, bottom)]:
                rows[number][column] = value
