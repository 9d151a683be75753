"""Load problems, rules and facts."""

from datetime import datetime

from ..errors import FileError
from ..language import t
from .columns import Layout, find_header, with_header, without_header
from .items import Problem, Rule, Source
from .keys import Key, chosen, from_indexes, lettered, worded
from .numerals import is_missing, read_numbers
from .reading import choose_a_sheet, read_sheets
from .sheets import Cells, Row, StoredDate


def load_problems(path: Source, *, sheet: str | None = None) -> list[Problem]:
    """Read questions, and their answers where the file has them."""
    problems = []
    for layout in _layouts(path, sheet, "question"):
        options = {row: [row.read(column.place) for column in layout.options] for row in layout.rows}
        keys = _keys(layout.answer.read() if layout.answer else {})
        if len(layout.options) > 1:
            keys |= from_indexes(keys, options)
        for row, text in _texts(layout, "question").items():
            question = f"{text} {lettered(options[row])}".strip()
            problems.append(Problem(question, chosen(question, keys.get(row)), row.number))
    return problems


def load_rules(path: Source, *, sheet: str | None = None) -> list[Rule]:
    """Read one rule a row."""
    layouts = _layouts(path, sheet, "rule")
    return [Rule(text, row.place) for layout in layouts for row, text in _texts(layout, "rule").items()]


def load_facts(path: Source, *, sheet: str | None = None) -> list[str]:
    """Read one fact a row."""
    return [text for layout in _layouts(path, sheet, "fact") for text in _texts(layout, "fact").values()]


def _layouts(path: Source, name: str | None, kind: str) -> list[Layout]:
    """Use every sheet that has the right header, or a lone sheet that has none."""
    sheets = read_sheets(path, name, kind)
    headers = {sheet: header for sheet in sheets if (header := find_header(sheet, kind))}
    if not headers and len(sheets) == 1:
        return [without_header(sheets[0], kind)]
    if not headers:
        message = t('{file}: no sheet has a "{kind}" column. {advice}')
        raise FileError(message.format(file=sheets[0].file, kind=kind, advice=choose_a_sheet(sheets)))
    layouts = [with_header(header, kind) for header in headers.values()]
    if not any(layout.rows for layout in layouts):
        raise next(iter(headers)).error(
            t("there is a header but nothing below it. Add at least one {kind}.", kind=kind)
        )
    for sheet in sheets:
        if sheet not in headers:
            sheet.set_aside(t('it has no "{kind}" column', kind=kind))
    return layouts


def _texts(layout: Layout, kind: str) -> Cells:
    texts = {}
    for row in layout.rows:
        texts[row] = " ".join(filter(None, (row.read(column.place) for column in layout.text)))
        if not texts[row]:
            cause = t("the {kind} is empty", kind=kind)
            if layout.answer and row.at(layout.answer.place):
                cause = t("there is an answer but no question")
            raise row.error(t("{cause}. Add the {kind}, or delete the row.", cause=cause, kind=kind))
    return texts


def _keys(cells: Cells) -> dict[Row, Key]:
    numbers = read_numbers(cells)
    keys: dict[Row, Key] = {}
    for row, cell in cells.items():
        if isinstance(cell, StoredDate):
            message = t(
                "the answer is stored as the date {cell:%Y-%m-%d}, which is also what Excel makes of 3/4. Format the "
                "cell as text and type the answer again."
            )
            raise row.error(message.format(cell=datetime.fromisoformat(cell)))
        if row.sheet.separator == "," and cell != "?" and cell.endswith("?"):
            cause = t('the answer "{cell}" looks like the end of the question.', cell=cell[:40])
            raise row.error(t("{cause} Put a question that contains a comma in double quotes.", cause=cause))
        if row in numbers:
            keys[row] = numbers[row]
        else:
            keys[row] = None if is_missing(cell) else worded(cell)
    return keys
