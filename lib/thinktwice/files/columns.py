"""Find the header of a list of problems, rules or facts, and the columns that matter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..errors import FileError
from ..language import t
from ..text import length
from .body import is_unit, without_summaries
from .headers import is_bookkeeping, is_label, names_a_list, rank, simplify
from .lines import STOPS, could_be_title, is_name
from .numerals import readings
from .sheets import Row, Sheet, SheetColumn, StoredDate, StoredNumber, Unreadable, columns_of

_TITLE_ROWS = 20
_OPTION = re.compile(r"(?i)[A-H]|(?:option|choice|选项)[ _]?[A-J\d]|[A-H]选项")


@dataclass(frozen=True)
class Layout:
    rows: list[Row]
    text: list[SheetColumn]  # a question's story, then the question
    answer: SheetColumn | None = None
    options: Sequence[SheetColumn] = ()


def find_header(sheet: Sheet, kind: str) -> Row | None:
    """The row that names a column of this kind. A title such as "Rules" loses to the header below it."""
    if sheet.listed:
        return None
    found = None
    for index, row in enumerate(sheet.rows[: 1 if sheet.keyed else _TITLE_ROWS]):
        if _could_be_header(sheet, index, kind):
            if found and (found.count > 1 or (row.count == 1 and index > 1)):
                break
            found = row
    return found


def _could_be_header(sheet: Sheet, index: int, kind: str) -> bool:
    above, row, beside = sheet.rows[:index], sheet.rows[index], sheet.rows[max(0, index - 1) : index + 2]
    names = [c for i, c in enumerate(row.cells) if not any(_is_numbering([c, other.at(i)]) for other in beside)]
    ranks = {rank(name, kind) for name in names}
    # A title is narrower than the header, or is a short block with a blank row after it.
    under_title = all(other.count < row.count for other in above) or (index < 5 and above[-1].number + 1 < row.number)
    if 1 in ranks:
        return under_title or row.count > 1 or (index < 5 and not re.search(r"\d", row.filled[0]))
    possible = 2 in ranks or (kind == "question" and any(rank(name, "answer") == 1 for name in names))
    return possible and under_title and (sheet.keyed or all(map(is_label, row.filled)))


def _is_numbering(cells: list[str]) -> bool:
    """Whether cells only count the rows, as "Rule 1" and "Rule 2" do."""
    numbered = all(re.fullmatch(r"[^\W\d]{1,10}[ #-]{0,2}\d{1,5}\D?", cell) for cell in cells)
    return numbered and len(set(cells)) == len(cells) > 1 and len(set(map(simplify, cells))) == 1


def with_header(header: Row, kind: str) -> Layout:
    rows = header.sheet.below(header)
    if header.width > 1:
        rows = without_summaries(rows)
        if rows[1:] and all(map(is_unit, rows[0].filled)):
            rows.pop(0).set_aside(t("it holds units"))
    columns = columns_of(header, rows)
    options, answer = [], None
    if kind == "question":
        options = _options(columns)
        columns = [column for column in columns if column not in options]
        answer = _named(header, columns, "answer")
    text = _named(header, columns, kind)
    if not text:
        others = [
            column for column in columns if column is not answer and any(column.cells) and not _is_numeric(column.cells)
        ]
        if len(others) != 1:
            raise _no_column(header, kind)
        text = others[0]
    for row in header.sheet.rows[: header.sheet.rows.index(header)]:
        if answer and row.at(answer.place) and row.at(text.place).endswith(("?", "？")):
            raise row.error(t("this problem is above the header. Move the header to the top."))
        row.set_aside(t("it is above the header"))
    if kind != "question":
        return Layout(rows, [text])
    columns.remove(text)
    if not answer:
        _check_for_answers(header, columns)
    return Layout(rows, [*_story(header.sheet, columns, text), text], answer, options)


def _options(columns: list[SheetColumn]) -> list[SheetColumn]:
    """The columns of a multiple-choice question: A, B and so on, "Option 1" and its like, or one named "Options"."""
    found = [column for column in columns if _OPTION.fullmatch(column.name)]
    if len(found) > 1:
        return found
    return [column for column in columns if rank(column.name, "options")]


def _named(header: Row, columns: list[SheetColumn], kind: str) -> SheetColumn | None:
    """The column with the best name for this kind. A "Rule" column of numbers only numbers the rules."""

    def order(column: SheetColumn) -> tuple[bool, int, int]:
        is_numbering = kind != "answer" and _is_numeric(column.cells)
        return is_numbering, rank(column.name, kind), rank(column.name, "story")  # 问题 beats 题干

    named = [column for column in columns if rank(column.name, kind)]
    best = min(named, key=order, default=None)
    tied = [column for column in named if best and order(column) == order(best)]
    if len(set(map(_values, tied))) > 1:
        names = t(" and ").join(f'"{column.name}"' for column in tied)
        message = t("{names} could each be the {kind} column. Rename or delete all but one.")
        raise header.error(message.format(names=names, kind=kind))
    return best


def _values(column: SheetColumn) -> tuple[Fraction | str, ...]:
    """A stored 5 and a stored 5.0 are one value."""
    return tuple(Fraction(cell) if isinstance(cell, StoredNumber) else cell for cell in column.cells)


def _check_for_answers(header: Row, columns: list[SheetColumn]) -> None:
    """Answers under a name that is not known must not be passed over in silence."""
    for column in columns:
        name = column.name
        suspect = _is_numeric(column.cells, share=0.5) or simplify(name).endswith(("answer", "答案"))
        if suspect and any(column.cells) and not is_bookkeeping(name) and not rank(name, "question"):
            cause = t('no column is named "answer", but "{name}" may hold answers.', name=name)
            raise header.error(t('{cause} Rename it "answer", or delete it.', cause=cause))


def _story(sheet: Sheet, columns: list[SheetColumn], text: SheetColumn) -> list[SheetColumn]:
    """The columns that set the scene. If the questions lack numbers and a column not so named has them, say so."""
    if story := [column for column in columns if rank(column.name, "story") and any(column.cells)]:
        return story
    bare = [row for row in text.rows[:200] if not _has_figures(row.at(text.place))]
    for column in columns:
        if column.name and not rank(column.name, "answer") and any(_has_figures(row.at(column.place)) for row in bare):
            place = f'{sheet.place()}, "{column.name}"'
            sheet.note(t('{place} was not read. If it is part of the question, rename it "context".', place=place))
    return []


def _has_figures(cell: str) -> bool:
    return not isinstance(cell, StoredDate | Unreadable) and length(cell) > 3 and bool(re.search(r"\d", cell))


def without_header(sheet: Sheet, kind: str) -> Layout:
    """Take the one column of text and, for problems, the one column beside it."""
    rows = sheet.rows
    if sheet.listed:
        return Layout(rows, [SheetColumn(0, "", rows)], SheetColumn(1, "", rows))
    if sheet.keyed:
        raise _no_column(rows[0], kind)
    if sheet.unit != "item" and _has_title(*rows):
        rows.pop(0).set_aside(t("it looks like a title"))
    columns = columns_of(Row(sheet, 0, []), rows)
    names_numbers = any(top and not readings(top) and _is_numeric(rest) for top, *rest in (c.cells for c in columns))
    if names_numbers and all(map(is_label, rows[0].filled)):
        raise _no_column(rows[0], kind)
    left = columns[0].cells
    ids = _is_numeric(left) and (len(columns) > 2 or kind != "question" or _counts(left))
    if len(columns) > 1 and (ids or _is_numbering(left)):
        del columns[0]
    if len(columns) == 1:
        return Layout(rows, columns)
    if len(columns) == 2 and kind == "question":
        answer, text = sorted(columns, key=lambda c: (not _is_numeric(c.cells), len("".join(c.cells))))
        return Layout(rows, [text], answer)
    names = '"question" and "answer"' if kind == "question" else f'"{kind}"'
    message = t(
        "there are {count} columns and no header that says which to read. Add a first row with {names}, and put any "
        "cell that contains a comma in double quotes."
    )
    raise max(rows, key=lambda row: row.count).error(message.format(count=len(columns), names=names))


def _has_title(first: Row, *rest: Row) -> bool:
    """Whether the first row is a few words, and names the rest or is set apart by their width, stops or a gap."""
    words = first.filled[0]
    if not rest or first.count > 1 or not could_be_title(words):
        return False
    if len(rest) == 1:
        return is_name(words) and names_a_list(words)
    if all(row.count > 1 for row in rest):
        return True
    gap_below = first.number + 1 < rest[0].number == rest[1].number - 1
    over_sentences = all(row.filled[0].endswith(STOPS) for row in rest)
    return is_name(words) and (gap_below or over_sentences or names_a_list(words))


def _counts(cells: list[str]) -> bool:
    """Whether the cells are 1, 2, 3 or 0, 1, 2."""
    offsets = {readings(cell).get(".", -1) - place for place, cell in enumerate(cells)}
    return offsets in ({0}, {1})


def _no_column(header: Row, kind: str) -> FileError:
    names = ", ".join(f'"{cell}"' for cell in header.filled[:10])
    message = t('none of the columns ({names}) is named "{kind}". Rename the one to read.')
    return header.error(message.format(names=names, kind=kind))


def _is_numeric(cells: list[str], share: float = 1) -> bool:
    found = [bool(readings(cell)) for cell in cells[:200] if cell]
    return any(found) and sum(found) >= share * len(found)
