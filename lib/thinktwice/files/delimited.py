"""Read CSV and TSV text, whatever its separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from ..language import t
from .headers import is_known, is_label, is_usual
from .sheets import Sheet

_SEPARATORS = "\t;,|"
_QUOTED = re.compile(r'(?<![^\n\t;,| ])"((?:[^"]|"")*+)"(?![^\n\t;,| ])')
_WHOLE_LINE = "\x01"  # a separator that text never contains


def read_delimited(name: str, text: str, *, prose: bool) -> Sheet:
    """With `prose`, a file of one column may have unquoted commas in its sentences."""
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t ]*\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _named_separator(text, _SEPARATORS + "，；") or _likely_separator(text, prose)
    sheet = Sheet(name, separator=separator.strip(_WHOLE_LINE))
    return sheet.fill(_rows(sheet, text, separator))


def has_columns(text: str) -> bool:
    """Whether a .txt file is really a table, as Excel's "Unicode Text" is."""
    lines = [line.strip() for line in text[:50_000].split("\n")[:50] if line.strip()]
    tabbed = all("\t" in re.sub(r"^(?:\W|\(?\w{1,3}[.)])\t", "", line) for line in lines)
    return tabbed or text.startswith("sep=") or bool(_named_separator(text, _SEPARATORS))


def _rows(sheet: Sheet, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Tab-separated files and single columns are often written with no quoting: "Stop" means stop.
    bare = separator in ("\t", _WHOLE_LINE) and re.search(r'(?m)(?:^|\t)"[^"\n\t]*"[^"\t\n]', text)
    reader = csv.reader(
        io.StringIO(re.sub(r'(?m)(?<=") +$', "", text)),
        delimiter=separator,
        skipinitialspace=separator != " ",
        strict=True,
        quotechar=None if bare else '"',
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        if "limit" in str(error):
            cause = t("a cell is longer than {most:,} characters. Shorten it.", most=csv.field_size_limit())
        else:
            cause = t(
                "a cell opens with a double quote but does not end with one. Put the whole cell in quotes, and write a "
                'quote inside it as "".'
            )
        raise sheet.error(cause, number + 1) from None


def _sample(text: str, separator: str) -> list[list[str]]:
    """The first rows. What is inside a quoted cell separates nothing, whichever the separator is."""
    plain = _QUOTED.sub(lambda cell: re.sub(r"[\n\t;,|，；]", " ", cell[1]), text[:100_000])
    rows = (line.split(separator) for line in plain.split("\n"))
    return [row for row in rows if "".join(row).strip()][:50]


def _named_separator(text: str, separators: str) -> str | None:
    """The separator that reveals a header with a known name in it."""
    for separator in separators:
        for row in _sample(text, separator)[:10]:
            known = sum(is_known(cell.strip()) for cell in row)
            in_sentence = known == 1 and f"{row[0]}{separator} " in text[:5000]  # "Note, sales rose"
            if len(row) > 1 and known and not in_sentence and all(map(_is_heading, row)):
                return separator
    return None


def _is_heading(cell: str) -> bool:
    return is_label(cell.strip()) and not re.search(r"[\t;]", cell)


def _likely_separator(text: str, prose: bool) -> str:
    """The separator that gives most rows the same number of cells."""
    unquoted = re.sub(r'"[^"]*"', '""', text)
    best, best_count = _WHOLE_LINE, 0
    for separator in _SEPARATORS:
        # In a sentence, a comma has a space after it or sits inside a number.
        between_cells = rf'[?？"]{separator}|{separator}(?! |(?<=\d,)\d{{3}}\b)|{separator} ?[-\d.,]{{1,30}}$'
        rows = _sample(text, separator)
        has_header = rows and len(rows[0]) > 1 and any(map(is_usual, rows[0]))
        if prose and separator in ",;" and not has_header and not re.search(between_cells, unquoted, re.MULTILINE):
            continue
        count = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        if count > best_count and (separator == "," or count >= len(rows) / 3):
            best, best_count = separator, count
    return best
