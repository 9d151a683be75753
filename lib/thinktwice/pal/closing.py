"""A worded solution is asked to end with a fixed line: "The answer is 693." Only that line is read."""

import re

from ..checks.answers import Answer
from ..text import as_number, numbers

CLOSING = re.compile(r"(?i)(?:the (?:final )?answer is|答案[是为])[:： ]*(.*)")


def closing_answer(text: str, answer_type: str) -> Answer | None:
    """What the closing line gives. None if there is no such line, or if it holds more numbers than one."""
    last_line = text.strip().rpartition("\n")[2]
    found = CLOSING.search(last_line)
    stated = found[1].strip(' *`"“”.。') if found else ""
    if answer_type != "number":
        return stated or None
    amounts = numbers(stated, maths=True)
    if len(amounts) != 1:
        return None
    return as_number(amounts[0].exact)
