"""Read an answer key: a number, a worked solution, or the letter or index of an option."""

import re

from ..language import t
from ..text import as_number, length, numbers, quantity, sentences
from .numerals import Number, readings
from .sheets import Row

LETTERS = "ABCDEFGHIJ"
Key = Number | str | None
_WORKED = re.compile(r"(?i)answer|答|\d ?= ?\$?\d|\w \w+ \w+ \w+ \$?\d.*\.$|[，,].*\d.*。$")
_LABEL = r"[(（]?([A-Ja-j])(?:[)）、．]|\.(?!\w\.))"


def worded(text: str) -> Number | str:
    """A fraction's value, the result of a worked solution, or else the text itself."""
    boxed = re.findall(r"\\boxed\{((?:[^{}]|\{[^{}]{0,80}\}){1,200})\}", text)
    result = (boxed or text.split("####"))[-1].strip()
    amount = quantity(result) if re.search(r"/|\\|分之", result) else None
    if amount and not amount[1]:
        return as_number(amount[0])
    if _WORKED.search(result) and length(result) >= 3 and not boxed:
        return _result_of(result)
    return readings(result).get(".", result)


def _result_of(solution: str) -> Number | str:
    """The one number that its closing words give, or the one of them that its last sum gave. In doubt, the text."""
    closing = re.split(r"(?i)answer|答|=", solution[sentences(solution)[-1][0] :])[-1]
    found = numbers(closing, maths=True)
    in_digits = [number for number in found if re.search(r"\d", closing[slice(*number.span)])]
    values = {number.exact for number in in_digits or found}
    if len(values) > 1 and "=" in solution:
        values &= {number.exact for number in numbers(solution.rpartition("=")[2], maths=True)[:1]}
    if len(values) != 1 or re.search(r"[\\^π√]", closing):
        return solution
    return as_number(values.pop())


def lettered(options: list[str]) -> str:
    """Options as "A) 36 B) 40", whether or not they came with letters. A lone cell holds them all."""
    if len(options) == 1:
        return options[0]
    has_letters = all(re.match(_LABEL, option) for option in options if option)
    bare = [re.sub(_LABEL, "", option, count=1).strip() if has_letters else option for option in options]
    return " ".join(f"{letter}) {option}" for letter, option in zip(LETTERS, bare, strict=False) if option)


def chosen(question: str, key: Key) -> Key:
    """For the key "C", the number that option C gives, since a program works out a number and not a letter."""
    letter = re.fullmatch(rf"([A-Ja-j])|{_LABEL}.*", str(key))
    _, *parts = re.split(rf"(?<![A-Za-z\d]){_LABEL}", question)
    options = {name.upper(): text.strip(" \n,;，；") for name, text in zip(parts[::2], parts[1::2], strict=True)}
    if not letter or len(options) < 2:
        return key
    name = (letter[1] or letter[2]).upper()
    value = worded(options.get(name, ""))
    if isinstance(value, str):
        return value if quantity(value) else name
    return value


def from_indexes(keys: dict[Row, Key], options: dict[Row, list[str]]) -> dict[Row, Key]:
    """Letters for the keys, if all of them are whole numbers that point at the options."""
    given = {row: key for row, key in keys.items() if key is not None and any(options[row])}
    if not given or any(key not in range(len(options[row]) + 1) for row, key in given.items()):
        return {}
    sheet = next(iter(given)).sheet
    if all(key in map(worded, options[row]) for row, key in given.items()):
        message = t("{place}: the keys were read as values. If they count the options, use letters.")
        sheet.note(message.format(place=sheet.place()))
        return {}
    # People count from 1. Programs, which write JSON, count from 0 unless a key would then be past the last option.
    first = int(0 not in given.values() and (not sheet.keyed or any(given[row] == len(options[row]) for row in given)))
    message = t("{place}: the key {first} was read as the first option. If it is not, use letters.")
    sheet.note(message.format(place=sheet.place(), first=first))
    return {row: LETTERS[int(key) - first] for row, key in given.items()}
