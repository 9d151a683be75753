"""The agent's memory: scenes that fooled a target, found again by how alike their rules are."""

import math
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..models import Model, watcher
from ..models.locks import waiting_for
from ..settings import digest, home
from ..shown import Shown
from ..store import Store

Embedder = Callable[[Sequence[str]], list[list[float]]]  # a vector for each text
Vector = Mapping[str | int, float]  # by run of characters, or by place in an embedding


@dataclass(frozen=True)
class Case:
    rule: str
    scene: str


class Memory(Shown):
    """It lasts for one run, unless a `path` names a file for it. With `embed`, rules are compared by its vectors."""

    def __init__(
        self, cases: Iterable[Case] = (), path: str | Path | None = None, embed: Embedder | None = None
    ) -> None:
        self.path = Path(path) if path else None
        self.embed = embed
        self._lock = threading.Lock()
        self._cases = dict.fromkeys(_read(self.path) if self.path else [])  # a set that keeps its order
        self._vectors: dict[str, Vector] = {}  # by rule, so that each is read only once
        for case in cases:
            self.store(case)

    @property
    def cases(self) -> list[Case]:
        with self._lock:
            return list(self._cases)

    @classmethod
    def of(cls, target: Model, embed: Embedder | None = None) -> "Memory":
        """A lasting memory for one target, in THINKTWICE_HOME. It is used only where you pass it."""
        key = digest(target.name, target.address)[:8]
        name = re.sub(r"[^A-Za-z0-9.]+", "-", target.name)[-60:]
        return cls(path=home() / "memory" / f"{name}-{key}.jsonl", embed=embed)

    def store(self, case: Case) -> None:
        with self._lock:
            if self.path and case not in self._cases:
                with waiting_for(Path(f"{self.path}.lock")):  # another notebook may be storing too
                    Store(self.path).add(vars(case))
            self._cases[case] = None

    def remove(self, case: Case) -> None:
        with self._lock:
            if self.path:
                with waiting_for(Path(f"{self.path}.lock")):
                    Store(self.path).replace(vars(other) for other in _read(self.path) if other != case)
            self._cases.pop(case, None)

    def recall(self, rule: str) -> Case | None:
        """The case whose rule is most like this one. Of several that are equally alike, it is the earliest."""
        with self._lock:
            if not self._cases:
                return None
            unread = [case.rule for case in self._cases if case.rule not in self._vectors]
            wanted, *new = vectors([rule, *unread], self.embed)
            self._vectors.update(zip(unread, new, strict=True))
            return max(self._cases, key=lambda case: cosine(wanted, self._vectors[case.rule]))

    def __len__(self) -> int:
        return len(self._cases)

    def __str__(self) -> str:
        return f"{len(self)} cases"


def vectors(texts: list[str], embed: Embedder | None = None) -> list[Vector]:
    """Each text's embedding, or else its counts of short runs of characters."""
    if embed:
        return [dict(enumerate(embedding)) for embedding in embed(texts)]
    return [_grams(text) for text in texts]


def cosine(a: Vector, b: Vector) -> float:
    """1 if two texts are alike, and 0 if they have nothing in common."""
    product = sum(a[key] * b[key] for key in a.keys() & b.keys())
    return product / (math.hypot(*a.values()) * math.hypot(*b.values()) or 1)


def _grams(text: str) -> Vector:
    text = plain_words(text)
    return Counter(text[start : start + size] for size in (2, 3) for start in range(len(text) - size + 1))


def plain_words(text: str) -> str:
    """A text without its capitals and punctuation."""
    return " ".join(re.findall(r"\w+", text.casefold()))


def _read(path: Path) -> list[Case]:
    """A line that a crash tore is passed over, with a notice."""
    return Store(path).read(lambda entry: Case(str(entry["rule"]), str(entry["scene"])), watcher().notice)
