"""Questions with a fixed set of answers. A verdict is read from the odds of the first token, not from prose."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ..shown import Shown
from .reply import Reply


@dataclass(frozen=True, repr=False)
class Choice(Shown):
    odds: dict[str, float]  # each option's probability; empty if the reply cannot be read
    reply: Reply

    @property
    def pick(self) -> str | None:
        return max(self.odds, key=self.odds.__getitem__) if self.odds else None

    @property
    def probability(self) -> float | None:
        """Of the first option, which is "yes" in a yes/no question. None means unscored, and never "no"."""
        return next(iter(self.odds.values()), None)

    def __str__(self) -> str:
        return ", ".join(f"{option} {odds:.0%}" for option, odds in self.odds.items()) or "unscored"


def read_choice(reply: Reply, options: Sequence[str]) -> Choice:
    """From the first token's odds, if the options hold most of them. Else from the one option that the text gives."""
    weights = dict.fromkeys(options, 0.0)
    for token, odds in reply.odds.items():
        if option := _begun(token.strip().lower(), options):
            weights[option] += odds
    if sum(weights.values()) < 0.5:
        given = [] if reply.fault else [option for option in options if _stands_alone(option, reply.text)]
        if len(given) != 1:
            return Choice({}, reply)
        weights = {option: float(option in given) for option in options}
    return Choice({option: weight / sum(weights.values()) for option, weight in weights.items()}, reply)


def _begun(token: str, options: Sequence[str]) -> str | None:
    """The option that a token is, or is the start of, as "dis" is of "disagree"."""
    begun = [o for o in options if o.lower() == token or (len(token) > 1 and o.lower().startswith(token))]
    return begun[0] if len(begun) == 1 else None


def _stands_alone(option: str, text: str) -> bool:
    """As in "Yes, because", "**Verdict:** B" or "The answer is no." Not as in "no doubt" or "I do not agree"."""
    pattern = rf"(?im)(?:^|[^\w\s]|\bis) *{re.escape(option)} *(?:$|[^\w\s?'’/-]|- )"
    return bool(re.search(pattern, unicodedata.normalize("NFKC", text)))
