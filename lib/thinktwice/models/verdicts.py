"""Questions with a fixed set of answers. The reply gives the verdict, and its first token's odds say how sure it is."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..shown import Shown
from .reply import Body, Message, Reply

SPELLINGS = {"是": ("是", "是的"), "否": ("否", "不是", "不")}  # Chinese writes its yes and no in several ways


@dataclass(frozen=True, repr=False)
class Choice(Shown):
    odds: dict[str, float]  # each option's probability; empty if the reply cannot be read
    reply: Reply
    from_text: bool = False  # then the odds are 1 and 0, and say nothing of how sure the model was

    @property
    def pick(self) -> str | None:
        if self.odds:
            return max(self.odds, key=self.odds.__getitem__)
        return None

    @property
    def probability(self) -> float | None:
        """Of the first option, which is "yes" in a yes/no question. None means unscored, and never "no"."""
        return next(iter(self.odds.values()), None)

    @property
    def labels(self) -> list[str]:
        """What to show: each option with its percentage, or just the pick if it was read from text."""
        if self.from_text:
            return [str(self.pick)]
        return [f"{option} {odds:.0%}" for option, odds in self.odds.items()]

    def __str__(self) -> str:
        return ", ".join(self.labels) or "unscored"


def read_choice(reply: Reply, options: Sequence[str], one_token: bool = False) -> Choice:
    """The one option that a whole reply gives. The first token's odds count only if that token began this answer.

    If `one_token` was all that the model was allowed, its odds are the verdict.
    """
    if reply.truncated or reply.refusal:
        return Choice({}, reply)
    by_odds = Choice(_odds(reply, options), reply)
    if one_token and by_odds.odds and not reply.reasoning:
        return by_odds
    text = reply.text
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        text = str(json.loads(text)["answer"])
    given = [option for option in options if _stands_alone(option, text)]
    if len(given) != 1:
        return Choice({}, reply)
    if by_odds.pick == given[0] and _opens_with(given[0], reply.text) and not reply.reasoning:
        return by_odds
    return Choice({option: float(option in given) for option in options}, reply, from_text=True)


def answer_format(options: Sequence[str]) -> Body:
    """The `response_format` that allows only these answers."""
    answer = {"answer": {"type": "string", "enum": list(options)}}
    schema = {"type": "object", "properties": answer, "required": ["answer"], "additionalProperties": False}
    return {"type": "json_schema", "json_schema": {"name": "choice", "strict": True, "schema": schema}}


def asking_for_json(messages: Sequence[Message], options: Sequence[str]) -> list[Message]:
    """The same format in words, as some servers take no schema, and some give JSON only if a message says "json"."""
    allowed = ", ".join(f'"{option}"' for option in options)
    wish = f'Reply in json only, as {{"answer": ...}}. The answer must be one of: {allowed}.'
    *earlier, last = messages
    if last["role"] == "user" and isinstance(last.get("content"), str):  # some models refuse two user turns in a row
        return [*earlier, last | {"content": f"{last['content']}\n\n{wish}"}]
    return [*messages, {"role": "user", "content": wish}]


def _odds(reply: Reply, options: Sequence[str]) -> dict[str, float]:
    """Each option's share of the first token's odds. Empty unless the options hold most of them."""
    weights = dict.fromkeys(options, 0.0)
    for token, odds in reply.odds.items():
        begun = [option for option in options if _begins(token.strip().lower(), option)]
        if len(begun) == 1:
            weights[begun[0]] += odds
    total = sum(weights.values())
    if total < 0.5:
        return {}
    return {option: weight / total for option, weight in weights.items()}


def _begins(token: str, option: str) -> bool:
    """Whether a token is the option, or is its start, as "dis" is of "disagree"."""
    return token in _spellings(option) or (len(token) > 1 and option.lower().startswith(token))


def _spellings(option: str) -> tuple[str, ...]:
    return SPELLINGS.get(option, (option.lower(),))


def _pattern(option: str) -> str:
    return "(?:{})".format("|".join(map(re.escape, _spellings(option))))


def _opens_with(option: str, text: str) -> bool:
    return bool(re.match(rf"(?i){_pattern(option)}\b", text))


def _stands_alone(option: str, text: str) -> bool:
    """As in "Yes, because", "**Verdict:** B" or "The answer is no." Not as in "no doubt" or "I do not agree"."""
    pattern = rf"(?im)(?:^|[^\w\s]|\bis) *{_pattern(option)} *(?:$|[^\w\s?'’/-]|- )"
    return bool(re.search(pattern, unicodedata.normalize("NFKC", text)))
