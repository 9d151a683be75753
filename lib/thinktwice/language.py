"""English or Chinese: which a text is in, which the learner reads, and text in that language."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from .errors import ThinkTwiceError

LANGUAGES = ("en", "zh")
_reader = "en"


def language_of(text: str) -> str:
    """Chinese ("zh") if a text has more Chinese characters than English words, else "en"."""
    characters = re.findall(r"[\u4e00-\u9fff]", text)
    words = re.findall(r"[A-Za-z]+", text)
    if len(characters) > len(words):
        return "zh"
    return "en"


def set_language(language: str) -> None:
    """Choose the language of labels and check messages. It does not change what is sent to a model."""
    global _reader
    if language not in LANGUAGES:
        raise ThinkTwiceError(f"There is no {language!r} edition. Use 'en' or 'zh'.")
    _reader = language


def reader_language() -> str:
    return _reader


def t(english: str, /, **values: object) -> str:
    """Text in the reader's language, with its {fields} filled in."""
    return translate(_reader, english, values)


class Phrase(str):
    """English that remembers how it was made. Data and prompts use it as it is, and a view can `translated` it."""

    template: str
    values: Mapping[str, object]


def phrase(english: str, /, **values: object) -> Phrase:
    made = Phrase(translate("en", english, values))
    made.template, made.values = english, values
    return made


def translated(message: object) -> str:
    """A phrase, or a status such as "truncated", in the reader's language. Any other text stays as it is."""
    text = message
    if not isinstance(text, str):
        text = str(text)
    if not isinstance(text, Phrase):
        return t(text)
    phrases = {name: translated(value) for name, value in text.values.items() if isinstance(value, Phrase)}
    return t(text.template, **{**text.values, **phrases})


def translate(language: str, english: str, values: Mapping[str, object]) -> str:
    text = english
    if language != "en":
        text = _catalogue(language).get(english, english)
    if values:
        return text.format(**values)
    return text


@cache
def _catalogue(language: str) -> dict[object, str]:
    """The translations in locale/LANGUAGE/*.po. They are not compiled, so there is no binary file to fall behind."""
    from babel.messages.pofile import read_po

    texts: dict[object, str] = {}
    for path in Path(__file__).with_name("locale").glob(f"{language}/*.po"):
        with path.open("rb") as file:
            texts |= {one.id: str(one.string) for one in read_po(file) if one.id and one.string and not one.fuzzy}
    return texts
