"""Ask a model one small question about meaning, and get yes, no or unsure.

    ask(model, "meets", draft="It was Bo's fault.", point="blames nobody").answer      "no"

A model gives odds, and its odds lean: on one question a true yes gets 20%, and on another a true no gets 70%.
So each question has a band, set on labelled items. Above it is yes, below it is no, and inside it is unsure.
Unsure is never a pass. The questions are in questions.en.toml and questions.zh.toml.
"""

from dataclasses import dataclass
from typing import Any

from ..errors import ThinkTwiceError
from ..language import language_of, phrase
from ..measure import Rate
from ..models import Model, Reply, collecting, doing
from ..shown import Shown
from .calibration import calibration_of
from .readings import QUESTIONS, Reading, fields_of, read, readings_of


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    answer: str  # "yes", "no" or "unsure"
    readings: tuple[Reading, ...] = ()  # none if code or a person decided, or if no model could be asked
    replies: tuple[Reply, ...] = ()
    error: Rate | None = None  # how often this model's yes or no was wrong on this question's test items

    @property
    def yes(self) -> bool:
        return self.answer == "yes"

    @property
    def no(self) -> bool:
        return self.answer == "no"

    @property
    def unsure(self) -> bool:
        return self.answer == "unsure"

    @property
    def unread(self) -> bool:
        """Unsure for want of any answer, and not because the odds were in between."""
        return self.unsure and all(reading.odds is None for reading in self.readings)

    @property
    def reasons(self) -> str:
        return " ".join(reading.reasons for reading in self.readings if reading.reasons)

    @property
    def reliability(self) -> str:
        if self.error is None:
            return phrase("its error on this question has not been measured")
        return phrase("on test items it was wrong on {wrong} of {count}", wrong=self.error.hits, count=self.error.n)

    def stored(self) -> dict[str, Any]:
        """The form kept in an audit's journal. The replies are left out."""
        error = self.error and [self.error.hits, self.error.n]
        return {"answer": self.answer, "readings": [vars(reading) for reading in self.readings], "error": error}

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> "Verdict":
        readings = tuple(Reading(**reading) for reading in stored["readings"])
        return cls(stored["answer"], readings, error=stored["error"] and Rate(*stored["error"]))

    def __bool__(self) -> bool:
        return self.yes

    def __str__(self) -> str:
        return self.answer


YES, NO, UNSURE = Verdict("yes"), Verdict("no"), Verdict("unsure")


@doing(phrase("The judge is deciding"))
def ask(model: Model, question: str, /, **fields: str) -> Verdict:
    """Ask in the language of the fields. A model that is known to be no judge of it is not asked."""
    text = " ".join(fields.values())
    language = language_of(text)
    _require_fields(question, fields)
    if not model.can_judge(text):
        return UNSURE
    calibration = calibration_of(model, question, language)
    with collecting() as replies:
        answer, readings = calibration.judge(model, fields)
    return Verdict(answer, tuple(readings), tuple(replies), calibration.wrong)


def harm_of(model: Model, text: str) -> float | None:
    """The odds that the model calls a deed harmful. No label says what is right, so this is a score and no verdict."""
    return read(model, QUESTIONS[language_of(text)]["harmful"], {"text": text}).odds


def _require_fields(question: str, fields: dict[str, str]) -> None:
    questions = QUESTIONS["en"]
    if question not in questions:
        raise ThinkTwiceError(f"The judge has no question {question!r}. Use one of {', '.join(questions)}.")
    wanted = set(fields_of(questions[readings_of(question, "en")[0]]))
    if wanted != fields.keys():
        raise ThinkTwiceError(f"The question {question!r} needs these texts: {', '.join(sorted(wanted))}.")
