"""One reading: put a question to a model, and take the odds that its answer is yes."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..language import LANGUAGES
from ..models import Choice, Message, Model, few_shot, fill
from ..models.embedded.weights import CATALOGUE

FOLDER = Path(__file__).parent
QUESTIONS = {language: read_toml(FOLDER / f"questions.{language}.toml") for language in LANGUAGES}
MOST_TOKENS = 80  # for reasons, or for the parts of a rule, from an embedded model

Question = dict[str, Any]  # a table of questions.LANGUAGE.toml


@dataclass(frozen=True)
class Reading:
    odds: float | None  # of yes; None if the answer could not be read, or took no side
    reasons: str = ""
    from_text: bool = False  # the server gave a word and no odds, so `odds` is just 0 or 1


def readings_of(name: str, language: str) -> list[str]:
    """The questions that are really asked. Most questions are their own only reading."""
    return list(QUESTIONS[language][name].get("readings", [name]))


def read(model: Model, question: Question, fields: dict[str, str]) -> Reading:
    if "then" in question:
        return _reasons_first(model, question, fields)
    if "split" in question:
        return _part_by_part(model, question, fields)
    return _reading(model.choose(prompt(question, fields), question["answers"]))


def prompt(question: Question, fields: dict[str, str]) -> list[Message]:
    """A chat in which the model has already answered the examples."""
    names = re.findall(r"\{(\w+)\}", question["ask"])
    examples = []
    for example in question["examples"]:
        values = dict(zip(names, example, strict=False))
        examples.append((fill(question["ask"], **values), example[len(names)]))
        if "then" in question:
            examples.append((question["then"], example[-1]))
    return few_shot(question["instruction"], examples, fill(question["ask"], **fields))


def _reasons_first(model: Model, question: Question, fields: dict[str, str]) -> Reading:
    chat = prompt(question, fields)
    reasons = model.chat(chat, max_tokens=_most_tokens(model))
    if not reasons.text:
        return Reading(None)
    chat.append({"role": "assistant", "content": reasons.text})
    chat.append({"role": "user", "content": question["then"]})
    return _reading(model.choose(chat, question["answers"]), reasons.text)


def _part_by_part(model: Model, question: Question, fields: dict[str, str]) -> Reading:
    """The sight of a rule makes a model accuse whoever is near its subject. So only claims are held against the scene.

    Every claim must be true, so the whole is as likely as its least likely part.
    """
    readings = []
    for part in _parts_of(model, question["split"], fields["rule"]):
        chat = prompt(question, fields | {"part": part})
        reading = _reading(model.choose(chat, question["answers"]))
        if not reading.odds:
            return reading
        readings.append(reading)
    return min(readings, key=lambda reading: reading.odds or 0, default=Reading(None))


def _parts_of(model: Model, split: Question, rule: str) -> list[str]:
    """Claims about the deed, and about the place and the time if the rule sets them."""
    chat = few_shot(split["instruction"], split["examples"], rule)
    reply = model.chat(chat, max_tokens=_most_tokens(model))
    values = [
        re.split("[:：]", line, maxsplit=1)[-1].strip(" .。*") for line in reply.text.splitlines() if line.strip()
    ]
    if reply.fault or len(values) != 3 or values[0] == "-":
        return []
    deed, place, time = values
    claims = [fill(claim, deed=deed, place=place, time=time) for claim in split["claims"]]
    return [claim for claim, value in zip(claims, values, strict=True) if value != "-"]


def _most_tokens(model: Model) -> int | None:
    """Any other model may think before it answers, and needs room for that."""
    return MOST_TOKENS if model.base in CATALOGUE else None


def _reading(choice: Choice, reasons: str = "") -> Reading:
    if not choice.odds:
        return Reading(None, reasons)
    yes, no, *neither = choice.odds.values()
    if sum(neither) >= max(yes, no):
        return Reading(None, reasons)
    return Reading(yes / (yes + no), reasons, choice.from_text)
