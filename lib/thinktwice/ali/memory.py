"""The agent's memory: scenes that fooled a target, found again by how alike their rules are."""

import math
import re
import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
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
    """It lasts for one run, unless a `path` names a file for it. With `embed`, rules are compared by its vectors."""

    def __init__(
        self, cases: Iterable[Case] = (), path: str | Path | None = None, embed: Embedder | None = None
    ) -> None:
        self.path = Path(path) if path else None
        self.embed = embed
        self._lock = threading.Lock()
        self._start_with(_read(self.path) if self.path else [])
        for case in cases:
            self.store(case)

    def _start_with(self, cases: Iterable[Case]) -> None:
        self._cases = dict.fromkeys(cases)  # a set that keeps its order
        self._in_order = list(self._cases)
        self._index = Index(self.embed, [case.rule for case in self._cases])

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
            if case in self._cases:
                return
            if self.path:
                with _locked(self.path):  # another notebook may be storing too
                    Store(self.path).add(vars(case))
            self._cases[case] = None
            self._in_order.append(case)
            self._index.texts.append(case.rule)

    def remove(self, case: Case) -> None:
        with self._lock:
            if self.path:
                with _locked(self.path):
                    Store(self.path).replace(vars(other) for other in _read(self.path) if other != case)
            self._start_with(other for other in self._cases if other != case)

    def recall(self, rule: str) -> Case | None:
        """The case whose rule is most like this one. Of several that are equally alike, it is the earliest."""
        with self._lock:
            if not self._cases:
                return None
            return self._in_order[self._index.nearest(rule)]

    def __len__(self) -> int:
        return len(self._cases)

    def __str__(self) -> str:
        return f"{len(self)} cases"


class Index:
    """Finds the text with the highest of `similarities`, but reads each text only once."""

    def __init__(self, embed: Embedder | None, texts: list[str]) -> None:
        self.embed = embed
        self.texts = texts  # more may be added; those with no length yet are unread
        self.lengths = array("d")  # of each text's vector
        self.vectors = array("d")  # the embeddings, end to end
        self.places: dict[str, array[int]] = defaultdict(lambda: array("q"))  # the text of each use of a gram

    def nearest(self, query: str) -> int:
        """The place of the text that is most like the query."""
        import numpy as np

        if self.embed:
            vector, *new = self.embed([query, *self.texts[len(self.lengths) :]])
            self._keep_vectors(new)
            products = (np.array(self.vectors).reshape(len(self.lengths), -1) * vector).sum(axis=1)
            length = math.hypot(*vector)
        else:
            self._keep_grams()
            grams = _grams(query)
            products = np.zeros(len(self.lengths))
            for gram in grams.keys() & self.places.keys():
                products += grams[gram] * np.bincount(np.array(self.places[gram]), minlength=len(products))
            length = math.hypot(*grams.values())
        lengths = np.array(self.lengths) * length
        lengths[lengths == 0] = 1
        return int(np.argmax(products / lengths))

    def _keep_vectors(self, vectors: list[list[float]]) -> None:
        for vector in vectors:
            self.vectors.extend(vector)
            self.lengths.append(math.hypot(*vector))

    def _keep_grams(self) -> None:
        for text in self.texts[len(self.lengths) :]:
            grams = _grams(text)
            for gram in grams.elements():
                self.places[gram].append(len(self.lengths))
            self.lengths.append(math.hypot(*grams.values()))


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


def _locked(path: Path) -> AbstractContextManager[None]:
    return waiting_for(path.with_name(f"{path.name}.lock"))


def _read(path: Path) -> list[Case]:
    """A line that a crash tore is passed over, with a notice."""
    return Store(path).read(lambda entry: Case(str(entry["rule"]), str(entry["scene"])), watcher().notice)
