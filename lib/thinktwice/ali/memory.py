"""The agent's memory: scenes that fooled a target, found again by how alike their rules are."""

import json
import math
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import FileError
from ..models import Model, watcher
from ..models.locks import waiting_for
from ..settings import digest, home, write_whole
from ..shown import Shown

VERSION = 1
Embedder = Callable[[Sequence[str]], list[list[float]]]  # a vector for each text


@dataclass(frozen=True)
class Case:
    rule: str
    scene: str


class Memory(Shown):
    """With a `path`, the cases are kept in that file. With `embed`, rules are compared by its vectors."""

    def __init__(self, cases: Iterable[Case] = (), path: Path | None = None, embed: Embedder | None = None) -> None:
        self.path, self.embed = path, embed
        self._cases = dict.fromkeys(_read(path))  # a set that keeps its order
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
                _append(self.path, case)
            self._cases[case] = None

    def remove(self, case: Case) -> None:
        with self._lock:
            if self.path:
                with waiting_for(self.path.with_suffix(".lock")):
                    write_whole(self.path, "".join(_line(other) for other in _read(self.path) if other != case))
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


def _read(path: Path | None) -> list[Case]:
    """The file has a case on each line. A line that a crash tore is passed over, with a notice."""
    if not (path and path.exists()):
        return []
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise FileError(f"The memory in {path} cannot be read ({error.strerror}). Fix or delete it.") from None
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            entry = json.loads(line)
            if entry["version"] > VERSION:
                raise FileError(f"A newer Think Twice wrote the memory in {path}. Update the course.")
            cases.append(Case(str(entry["rule"]), str(entry["scene"])))
        except (ValueError, KeyError, TypeError):
            watcher().notice(f"Line {number} of {path} is damaged, and is not used. You can delete that line.")
    return cases


def _append(path: Path, case: Case) -> None:
    """Only ever adding keeps what another notebook has stored meanwhile."""
    with waiting_for(path.with_suffix(".lock")), path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        start = "" if file.read(1) in (b"", b"\n") else "\n"
        file.write((start + _line(case)).encode())


def _line(case: Case) -> str:
    return json.dumps({"version": VERSION, **vars(case)}) + "\n"
