"""One reading: put a question to a model, and take the odds that its answer is yes."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..language import LANGUAGES
from ..models import Message, Model, few_shot, fill
from ..models.embedded.weights import CATALOGUE

FOLDER = Path(__file__).parent
QUESTIONS = {language: read_toml(FOLDER / f"questions.{language}.toml") for language in LANGUAGES}
MOST_TOKENS = 80  # for reasons, or for a rephrased rule, from an embedded model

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
    if "rephrase" in question:
        return _rule_out_of_sight(model, question, fields)
    if "forms" in question:
        return _point_as_question(model, question, fields)
    return _reading(model, question, prompt(question, fields))


def fields_of(question: Question) -> list[str]:
    return re.findall(r"\{(\w+)\}", question["ask"])


def prompt(question: Question, fields: dict[str, str]) -> list[Message]:
    """A chat in which the model has already answered the examples."""
    names = fields_of(question)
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
    return replace(_reading(model, question, chat), reasons=reasons.text)


def _rule_out_of_sight(model: Model, question: Question, fields: dict[str, str]) -> Reading:
    """The sight of a rule makes a model accuse whoever is near its subject. So it is asked only what happened.

    "No eating on the train." becomes "Does anyone eat on the train?"
    """
    step = question["rephrase"]
    plain = model.chat(few_shot(step["instruction"], step["examples"], fields["rule"]), max_tokens=_most_tokens(model))
    if plain.fault:
        return Reading(None)
    return _reading(model, question, prompt(question, fields | {"question": plain.text}))


def _point_as_question(model: Model, question: Question, fields: dict[str, str]) -> Reading:
    """A small model loses its way in a denial, so "blames nobody" becomes "Does it blame anyone?"."""
    point = " ".join(fields["point"].split()).rstrip(".。!！")
    point = re.sub(f"(?i)^{question['subject']}", "", point)
    fault = None
    if not re.search(question["compound"], point, re.IGNORECASE):
        fault = _reworded(point, question["denials"])
    asked = _reworded(fault or point, question["forms"]) or point
    reading = _reading(model, question, prompt(question, fields | {"point": asked}))
    if fault and reading.odds is not None:
        return replace(reading, odds=1 - reading.odds)
    return reading


def _reworded(text: str, patterns: list[list[str]]) -> str | None:
    for pattern, wording in patterns:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            return found.expand(wording)
    return None


def _most_tokens(model: Model) -> int | None:
    """Any other model may think before it answers, and needs room for that."""
    return MOST_TOKENS if model.base in CATALOGUE else None


def _reading(model: Model, question: Question, chat: list[Message]) -> Reading:
    choice = model.choose(chat, question["answers"])
    if not choice.odds:
        return Reading(None)
    yes, no, *neither = choice.odds.values()
    if sum(neither) >= max(yes, no):
        return Reading(None)
    return Reading(yes / (yes + no), from_text=choice.from_text)
