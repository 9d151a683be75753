"""Building prompts from templates and examples."""

import re
from collections.abc import Iterable

from ..errors import ThinkTwiceError
from ..language import t
from .reply import Message


def fill(template: str, /, **values: object) -> str:
    """Put values in place of {name} fields. Other braces, such as those of JSON, stay as they are."""

    def value(field: re.Match[str]) -> str:
        if field[1] not in values:
            known = ", ".join(f"{{{name}}}" for name in values)
            raise ThinkTwiceError(
                t("The prompt has the unknown field {field}. It can use: {known}.", field=field[0], known=known)
            )
        return str(values[field[1]])

    return re.sub(r"\{([a-z_]+)\}", value, template).strip()


def few_shot(instruction: str, examples: Iterable[tuple[str, str]], question: str) -> list[Message]:
    """A chat in which the model has already answered the examples. The fixed part comes first,
    so that a server can reuse its reading of it."""
    messages = []
    if instruction:
        messages.append({"role": "system", "content": instruction.strip()})
    for asked, answered in examples:
        messages += [
            {"role": "user", "content": asked.strip()},
            {"role": "assistant", "content": answered.strip()},
        ]
    return [*messages, {"role": "user", "content": question.strip()}]
