"""Files for other programs to open: a page for a browser, and a table for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from markupsafe import Markup

PAGE = Markup("""<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{name}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em }}
details {{ padding: 4px 0; border-bottom: 1px solid #8884 }}
summary {{ overflow: hidden; text-overflow: ellipsis; white-space: nowrap }}
</style>
{body}
</html>
""")
CELL_LIMIT = 32_000  # Excel spills a longer cell into the next row


def as_page(name: str, body: Markup, language: str = "en") -> str:
    """A page that needs no other file and runs no script."""
    return str(PAGE.format(name=name, body=body, language=language))


def unused_in_my_work(stem: str, suffix: str = "") -> Path:
    """A new name beside the lesson, such as my-work/audit-2."""
    return next(path for number in count(1) if not (path := Path("my-work", f"{stem}-{number}{suffix}")).exists())


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()  # without this mark, Excel misreads Chinese


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula, or from rounding a student's number."""
    if not isinstance(value, str):
        return value
    return ("'" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]|(0\d+|\d{12,})$", value) else "") + value[:CELL_LIMIT]
