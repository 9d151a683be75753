"""English or Chinese: which a text is in, which the learner reads, and text in that language."""

import re
from collections.abc import Mapping
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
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
    if english and language != "en":
        text = catalogue(language).gettext(english)
    else:
        text = english
    if values:
        return text.format(**values)
    return text


@cache
def catalogue(language: str) -> NullTranslations:
    """locale/LANGUAGE/*.po, compiled in memory, so that there is no binary file to fall behind."""
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    translations = NullTranslations()
    for path in sorted((Path(__file__).with_name("locale") / language).glob("*.po")):
        write_mo(compiled := BytesIO(), read_po(BytesIO(path.read_bytes())))
        translations.add_fallback(GNUTranslations(BytesIO(compiled.getvalue())))
    return translations
