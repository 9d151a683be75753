"""Ask a model one yes/no question about meaning. The questions, examples and thresholds are in questions.toml."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..datafiles import read_toml
from ..language import language_of
from ..models import Message, Model, Reply, few_shot, fill
from ..models.embedded.weights import CATALOGUE

QUESTIONS = read_toml(Path(__file__).with_suffix(".toml"))
CHINESE = read_toml(Path(__file__).with_name("questions.zh.toml"))


@dataclass(frozen=True)
class Answer:
    yes: bool | None = None  # None is unscored: the model could not tell, which is never taken for a no
    probability: float | None = None
    reply: Reply | None = None
    contradicted: bool = False  # only the entailment model tells this from a plain no


def question_prompt(name: str, wording: str = "", /, **fields: str) -> list[Message]:
    """The examples, then the question. Your own `wording`, with the same {fields}, is used for both."""
    question = QUESTIONS[name] | (CHINESE.get(name, {}) if language_of(" ".join(fields.values())) == "zh" else {})
    wording, names = wording or question["ask"], re.findall(r"\{(\w+)\}", question["ask"])
    examples = [
        (fill(wording, **dict(zip(names, values, strict=True))), answer) for *values, answer in question["examples"]
    ]
    return few_shot(question["instruction"], examples, fill(wording, **fields))


def ask(model: Model, name: str, wording: str = "", /, **fields: str) -> Answer:
    """A model that is known to be no judge of this text is not asked."""
    if not model.can_judge(" ".join(fields.values())):
        return Answer()
    prompt, labels = question_prompt(name, wording, **fields), QUESTIONS[name].get("labels")
    choice = model.choose(prompt, [*labels, "yes", "no"]) if labels else model.yes_or_no(prompt)
    odds = choice.odds[labels[0]] + choice.odds["yes"] if labels and choice.odds else choice.probability
    threshold = QUESTIONS[name]["threshold"] if model.name in CATALOGUE else 0.5
    return Answer(None if odds is None else odds >= threshold, odds, choice.reply)
