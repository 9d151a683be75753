"""Read JSON and JSON Lines."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from ..errors import FileError
from ..language import t
from .headers import is_usual, rank
from .keys import LETTERS
from .sheets import MAX_ROWS, Sheet, Unreadable

Numbered = list[tuple[int, Any]]  # items, each with its line or its place in a list
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def read_json(name: str, text: str) -> list[Sheet]:
    """Accept a list, one value a line, one record, or an object that holds lists."""
    values = _values(name, text)
    if len(values) != 1:
        return [_filled(Sheet(name, unit="line"), values)]
    lists = _lists(name, values[0][1])
    return [
        _filled(Sheet(name, key if len(lists) > 1 else "", unit="item"), list(enumerate(items, 1)))
        for key, items in lists.items()
    ]


def _lists(name: str, top: Any) -> dict[str, list[Any]]:
    """The lists of items in a file, by key. A table may be held by column, by row, or as "columns" and "data"."""
    if isinstance(top, list):
        return {"": top}
    if not isinstance(top, dict) or _is_record(top):
        return {"": [top]}
    if all(isinstance(value, dict) for value in top.values()):
        numbers = dict.fromkeys(number for column in top.values() for number in column)
        if all(map(str.isdecimal, numbers)):
            return {"": [{key: column.get(number) for key, column in top.items()} for number in numbers]}
        return {"": list(top.values())}
    lists = {key: value for key, value in top.items() if isinstance(value, list)}
    if "columns" in lists and "data" in lists:
        return {"": [top["columns"], *top["data"]]}
    if _are_columns(name, lists):
        return {"": [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]}
    return lists or {"": [top]}


def _is_record(top: dict[str, Any]) -> bool:
    return "messages" in top or any(
        rank(key, kind) == 1 and isinstance(top[key], str) for key in top for kind in ("question", "rule", "fact")
    )


def _are_columns(name: str, lists: dict[str, list[Any]]) -> bool:
    if len(lists) < 2 or any(isinstance(item, dict | list) for items in lists.values() for item in items):
        return False
    is_even = len(set(map(len, lists.values()))) == 1
    has_problems = any(rank(key, kind) == 1 for key in lists for kind in ("question", "answer"))
    if has_problems and not is_even:
        raise Sheet(name).error(t("its lists differ in length. Give every question one answer, or null."))
    return has_problems or (is_even and not any(map(is_usual, lists)))


def _filled(sheet: Sheet, items: Numbered) -> Sheet:
    kinds = {type(item) for _, item in items}
    if dict in kinds:
        return _filled_with_objects(sheet, items)
    if list not in kinds and sheet.name:  # one of several lists: its key says what it holds
        sheet.keyed = True
        sheet.fill([(0, [sheet.name])])
    elif list not in kinds:
        sheet.listed = True
    return sheet.fill((number, item if isinstance(item, list) else [item]) for number, item in items)


def _filled_with_objects(sheet: Sheet, items: Numbered) -> Sheet:
    names: dict[str, str] = {}  # the first spelling of each key
    records = []
    for number, item in items:
        if not isinstance(item, dict):
            raise sheet.error(t('this is not an object like the others. Write it as {"key": value}.'), number)
        record = _spread(item)
        pairs = [(names.setdefault(key.strip().casefold(), key), value) for key, value in record.items()]
        records.append((number, _object(pairs)))
    header = list(names.values())
    sheet.keyed = True
    sheet.fill([(0, header)])
    return sheet.fill((number, [record.get(name) for name in header]) for number, record in records)


def _spread(record: dict[str, Any]) -> dict[str, Any]:
    """Give each option of a question, and each turn of a chat, a key of its own."""
    match record:
        case {"messages": [*_, {"role": "user", "content": question}, {"role": "assistant", "content": answer}]}:
            return {"question": question, "answer": answer}
        case {"choices": dict() | list() as options} | {"options": dict() | list() as options}:
            if isinstance(options, dict):
                options = options["text"] if isinstance(options.get("text"), list) else list(options.values())
            rest = {key: value for key, value in record.items() if key not in ("choices", "options")}
            return rest | {f"option {letter}": option for letter, option in zip(LETTERS, options, strict=False)}
    return record


def _values(name: str, text: str) -> Numbered:
    """Each top-level value, with the line it starts on."""
    decoder = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_constant, strict=False)
    values: Numbered = []
    start, end, line = 0, 0, 1
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            message = t(
                "{name}, line {line}: this is not valid JSON ({cause}, column {column}). Look there and just before "
                "for a missing or extra comma, quote or bracket."
            )
            raise FileError(message.format(name=name, line=error.lineno, cause=error.msg, column=error.colno)) from None
        except (ValueError, RecursionError):
            raise FileError(
                t("{name}, line {line}: a value is too long or too deeply nested. Simplify it.", name=name, line=line)
            ) from None
        values.append((line, value))
        if len(values) > MAX_ROWS:
            raise Sheet(name).too_long()
    return values


def _constant(name: str) -> float | None:
    """pandas writes NaN for an empty cell."""
    return None if name == "NaN" else math.inf


def _object(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            found[key] = Unreadable(t("the same key appears twice with different values. Delete one of them."))
    return found
