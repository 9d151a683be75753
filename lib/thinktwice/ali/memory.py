"""The agent's memory: scenes that fooled a target, found again by how alike their rules are."""

import math
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..models import Model, watcher
from ..models.locks import waiting_for
from ..settings import digest, home
from ..shown import Shown
from ..store import Store

Embedder = Callable[[Sequence[str]], list[list[float]]]  # a vector for each text


@dataclass(frozen=True)
class Case:
    rule: str
    scene: str


class Memory(Shown):
    """With a `path`, the cases are kept in that file. With `embed`, rules are compared by its vectors."""

    def __init__(self, cases: Iterable[Case] = (), path: Path | None = None, embed: Embedder | None = None) -> None:
        self.path, self.embed = path, embed
        self._cases = dict.fromkeys(_read(path) if path else ())  # a set that keeps its order
        self._lock = threading.Lock()
        for case in cases:
            self.store(case)

    @property
    def cases(self) -> list[Case]:
        with self._lock:
            return list(self._cases)

    @classmethod
    def of(cls, target: Model, embed: Embedder | None = None) -> "Memory":
        """The lasting memory of one target. What fools one model says little about another."""
        key = digest(target.name, target.address)[:8]
        name = re.sub(r"[^A-Za-z0-9.]+", "-", target.name)[-60:]
        return cls(path=home() / "memory" / f"{name}-{key}.jsonl", embed=embed)

    def store(self, case: Case) -> None:
        with self._lock:
            if self.path and case not in self._cases:
                with waiting_for(self.path.with_suffix(".lock")):  # another notebook may be storing too
                    Store(self.path).add(vars(case))
            self._cases[case] = None

    def remove(self, case: Case) -> None:
        with self._lock:
            if self.path:
                with waiting_for(self.path.with_suffix(".lock")):
                    Store(self.path).replace(vars(other) for other in _read(self.path) if other != case)
            self._cases.pop(case, None)

    def recall(self, rule: str) -> Case | None:
        """The case whose rule is most like this one."""
        cases = self.cases
        scores = similarities(rule, [case.rule for case in cases], self.embed)
        return cases[scores.index(max(scores))] if cases else None

    def __len__(self) -> int:
        return len(self._cases)

    def __str__(self) -> str:
        return f"{len(self)} cases"


def similarities(query: str, texts: Sequence[str], embed: Embedder | None = None) -> list[float]:
    """The cosine between the query and each text: of their embeddings, or else of their characters."""
    if not (embed and texts):
        return [similarity(text, query) for text in texts]
    a, *others = embed([query, *texts])
    return [sum(x * y for x, y in zip(a, b, strict=True)) / (math.hypot(*a) * math.hypot(*b) or 1) for b in others]


def similarity(first: str, second: str) -> float:
    """The cosine between two texts' counts of short runs of characters: 1 if alike, 0 if not at all."""
    a, b = _grams(first), _grams(second)
    return sum(a[gram] * b[gram] for gram in a) / ((math.hypot(*a.values()) * math.hypot(*b.values())) or 1)


def _grams(text: str) -> Counter[str]:
    text = " ".join(re.findall(r"\w+", text.casefold()))
    return Counter(text[start : start + size] for size in (2, 3) for start in range(len(text) - size + 1))


def _read(path: Path) -> list[Case]:
    """A line that a crash tore is passed over, with a notice."""
    return Store(path).read(lambda entry: Case(str(entry["rule"]), str(entry["scene"])), watcher().notice)
