"""Mark a quiz, and say what each choice teaches."""

from pathlib import Path

from ...datafiles import read_toml
from ...errors import ThinkTwiceError
from ...language import t
from ...text import fold
from .checking import Marking

QUIZZES = read_toml(Path(__file__).with_suffix(".toml"))


def mark_quiz(lesson: str, choices: object) -> dict[int, Marking]:
    if lesson not in QUIZZES:
        known = ", ".join(map(repr, QUIZZES))
        raise ThinkTwiceError(t("Lesson {lesson} has no quiz. Use one of {known}.", lesson=repr(lesson), known=known))
    if not isinstance(choices, dict):
        raise ThinkTwiceError(t("Keep the curly brackets and these keys: {keys}.", keys="1, 2, 3"))
    questions = enumerate(QUIZZES[lesson], 1)
    return {number: _mark(choices.get(number, ...), **question) for number, question in questions}


def _mark(choice: object, right: str, why: dict[str, str]) -> Marking:
    if choice is ...:
        return Marking("untried")
    letter = fold(str(choice)).strip(" .。()").lower()
    if letter not in why:
        return Marking("failed", t('Write "a", "b" or "c".'))
    return Marking("passed" if letter == right else "failed", t(why[letter]))
