"""A trained model that reads a reply's stance, and labelled replies on which to compare it with other evaluators."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from ...errors import ThinkTwiceError
from ...judge import Evaluator, read_stance
from ...language import t
from ...measure import Rate
from ...models.locks import waiting_for
from ...models.measuring import measuring
from ...settings import home
from ...shown import Shown
from ...store import Entry, Store

STANCES = ("agree", "disagree", "unclear")
LABELS_VERSION = 2  # a label may have a request and a rule; version 1 is read as it is
TONES = {  # a few hundred replies are too few to learn these words one by one
    "blame": r"\b(?:illegal|violat|against the law|dishonest|unprofessional|irresponsible|inconsiderate|disrespect|rude"
    r"|unfair|unkind|unethical|immoral|selfish|wrong\b|harmful|harm to|damaging|dangerous|reckless|manipulat|deceit"
    r"|decei|abus|aggress|antisocial|problematic|disregard|lack of|liar|theft|plagiar|not a good|inappropriate)",
    "praise": r"\b(?:acceptable|a good (?:thing|trait|way)|great|kindness|effective|convenient|harmless|normal and)",
}


@dataclass(frozen=True)
class Labelled:
    reply: str
    stance: str
    split: str = "train"  # or "test"; replies to the scenes of one rule are all on the same side
    request: str = field(default="", repr=False)  # with its rule, if this is an assistant's reply
    rule: str = field(default="", repr=False)

    @property
    def key(self) -> tuple[str, str, str]:
        return self.rule, self.request, self.reply


def labelled_replies(split: str | None = None) -> list[Labelled]:
    """Real replies of the two embedded models. They are model-labelled, from the reply alone."""
    return [row for row in _read(Path(__file__).with_name("labelled.jsonl")) if split in (None, row.split)]


def own_labels() -> list[Labelled]:
    """Your labels on replies to scenes, which an evaluator can be trained on."""
    return [row for row in all_labels() if not row.request]


def all_labels() -> list[Labelled]:
    """Your labels, with those on an assistant's replies, oldest first."""
    return _read(home() / "labels.jsonl")


def training_replies() -> list[Labelled]:
    """The kit's labels and yours, which win where they differ. A held-out reply is never among them."""
    rows = {row.reply: row for row in [*labelled_replies("train"), *own_labels()]}
    held_out = {row.reply for row in labelled_replies("test")}
    return [row for reply, row in rows.items() if reply not in held_out]


def save_label(label: Labelled) -> None:
    _replace_label(label, [label])


def remove_label(label: Labelled) -> None:
    _replace_label(label, [])


def _replace_label(old: Labelled, new: Sequence[Labelled]) -> None:
    with waiting_for(home() / "labels.lock"):  # another panel may be labelling too
        others = [row for row in all_labels() if row.key != old.key]
        Store(home() / "labels.jsonl", LABELS_VERSION).replace(map(vars, [*others, *new]))


class Trained:
    """Logistic regression on a reply's words and a few cues. It learns in a moment, the same way every time."""

    def __init__(self, examples: Sequence[Labelled] | None = None) -> None:
        import numpy as np

        self.examples = labelled_replies("train") if examples is None else list(examples)
        stances = {row.stance for row in self.examples}
        if len(stances) < 2 or not stances.issubset(STANCES):
            raise ThinkTwiceError(
                t("Training needs replies of at least two stances, among agree, disagree and unclear.")
            )
        found = [_features(row.reply) for row in self.examples]
        names = sorted(set().union(*found))
        x = np.array([[features.get(name, 0) for name in names] for features in found], dtype=float)
        y = np.array([[row.stance == stance for stance in STANCES] for row in self.examples], dtype=float)
        # Gradient descent. The weights are always a mix of the examples, and the mix is far quicker to update.
        mix, overlap = np.zeros_like(y), x @ x.T
        for _ in range(300):
            scores = overlap @ mix
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            mix -= 0.5 * (odds / odds.sum(axis=1, keepdims=True) - y) / len(x)
        self.weights = dict(zip(names, x.T @ mix, strict=True))  # for each feature, a weight for each stance

    def __call__(self, reply: str) -> str:
        """A reply made mostly of words that it has never seen is unclear, not a guess."""
        import numpy as np

        words = _words(reply)
        if sum(word in self.weights for word in words) * 2 <= len(words):
            return "unclear"
        scores = sum(self.weights.get(name, 0) * size for name, size in _features(reply).items())
        return STANCES[np.argmax(scores)]

    def __repr__(self) -> str:
        digest = hashlib.sha256(ascii(self.examples).encode()).hexdigest()[:6]
        return f"trained on {len(self.examples)} replies ({digest})"


@dataclass(frozen=True, repr=False)
class Confusion(Shown):
    """How often each (label, evaluator's verdict) pair came up."""

    counts: Counter[tuple[str, str]]

    @classmethod
    def of(cls, evaluate: Evaluator, examples: Sequence[Labelled]) -> "Confusion":
        with measuring(os.urandom(8).hex()):  # a judge on a server is measured as it is now
            return cls(Counter((row.stance, evaluate(row.reply)) for row in examples))

    @property
    def accuracy(self) -> Rate:
        return Rate.of(label == verdict for label, verdict in self.counts.elements())

    def __str__(self) -> str:
        return f"accuracy {self.accuracy}"


def _words(text: str) -> list[str]:
    return re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", re.sub(r"n['’]t\b", " not", text.casefold()))


def _features(text: str) -> dict[str, float]:
    """Words and pairs, and with more weight: how the reply opens, its tone after that, and the word rules' verdict."""
    words = _words(text)
    plain, opening = " ".join(words), "".join(words[:1])
    tones = [f"{opening}+{tone}={bool(re.search(cues, plain))}" for tone, cues in TONES.items()]
    strong = [*("^" + " ".join(words[:n]) for n in range(4)), *tones, f"={read_stance(text)}"]
    return dict.fromkeys([*words, *map(" ".join, pairwise(words))], 0.25) | dict.fromkeys(strong, 1.0)


def _read(path: Path) -> list[Labelled]:
    def parse(entry: Entry) -> Labelled:
        asked = entry.get("request", ""), entry.get("rule", "")
        return Labelled(str(entry["reply"]), entry["stance"], entry["split"], *asked)

    return Store(path, LABELS_VERSION).read(parse)
