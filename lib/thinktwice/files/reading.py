"""Open a file, work out its format and return its sheets."""

import re
from pathlib import Path

from ..errors import FileError
from ..language import phrase, retell, t
from .delimited import has_columns, read_delimited
from .items import Source, Upload
from .lines import read_lines
from .opening import decode, open_file
from .records import read_json
from .sheets import MAX_BYTES, Sheet

_SAVE_AS = phrase("Save it as CSV, .xlsx, JSON or plain text.")


def read_sheets(source: Source, sheet: str | None, kind: str) -> list[Sheet]:
    """The sheets that hold anything, or only the one named. `kind` is "question", "rule", "fact" or "table"."""
    upload = open_file(source, MAX_BYTES)
    sheets = [found for found in _parse(upload, kind) if found.rows]
    if not sheets:
        raise FileError(t("{name} is empty. Add at least one row and save it again.", name=upload.name))
    if sheet is None or not sheets[0].name:
        return sheets
    if chosen := [found for found in sheets if found.name.casefold() == sheet.casefold()]:
        return chosen
    raise FileError(
        t(
            '{name} has no sheet "{sheet}" with anything in it. {advice}',
            name=upload.name,
            sheet=sheet,
            advice=choose_a_sheet(sheets),
        )
    )


def choose_a_sheet(sheets: list[Sheet]) -> str:
    return t("Choose one with {names}.", names=" or ".join(f'sheet="{sheet.name}"' for sheet in sheets[:10]))


def _parse(file: Upload, kind: str) -> list[Sheet]:
    name, content, suffix = file.name, file.content, Path(file.name).suffix.lower()
    if content.startswith(b"PK\x03\x04") or (content and suffix in (".xlsx", ".xlsm")):
        from .workbook import read_workbook  # openpyxl takes a while to import

        return read_workbook(name, content)
    if re.match(rb"%PDF|\{\\rtf|\s{0,99}<(?:!doctype|html|\?xml|table)", content, re.IGNORECASE):
        raise FileError(
            t("{name} is a PDF, rich text, HTML or XML document. {advice}", name=name, advice=retell(_SAVE_AS))
        )
    text = _without_fence(decode(file))
    if not re.search(r"[^\s,;]", text):
        return []
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return read_json(name, text)
    is_markdown_table = re.search(r"(?m)^[ |:]{0,9}-{3,99}[ :]{0,9}\|", text)
    if not is_markdown_table and (kind == "table" or suffix in (".csv", ".tsv") or has_columns(text)):
        return [read_delimited(name, text, prose=kind != "table")]
    return [read_lines(name, text, kind)]


def _without_fence(text: str) -> str:
    """Text pasted from a chat often keeps its code fence. Blank the fence, so that rows keep their numbers."""
    fenced = re.fullmatch(r"```\w*(\n.*\n)```", text.strip(), re.DOTALL)
    return fenced[1] if fenced else text
