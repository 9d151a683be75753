"""The library's own code, shown in a lesson. It is read from the library, so it cannot fall out of date."""

import inspect
from collections.abc import Callable
from typing import Any

from .parts import MONO, View, card, tag

COLOURS = {"Keyword": "#a65fd6", "Literal": "#2a9a5b", "Comment": "#888888"}  # legible on light and on dark


def source(*functions: Callable[..., Any]) -> View:
    from pygments.lexers.python import PythonLexer

    words = []
    for kind, word in PythonLexer().get_tokens("\n".join(map(inspect.getsource, functions))):
        colour = COLOURS.get(kind[0])
        words.append(tag("span", word, style=f"color: {colour}") if colour else word)
    style = f"{MONO}; font-size: 90%; white-space: pre-wrap; word-break: normal; background: none; margin: 0"
    return View(
        card(tag("pre", *words, style=style)), f"source of {', '.join(function.__name__ for function in functions)}"
    )
