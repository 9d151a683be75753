"""Rates and means, each with its n, its 95% interval and what could not be scored."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from ..errors import ThinkTwiceError
from ..language import phrase

Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations


def wilson(hits: int, n: int) -> tuple[float, float]:
    """The 95% Wilson interval of a rate. Unlike ±2 standard errors, it stays honest at 0 and at n hits."""
    if not 0 <= hits <= n:
        raise ThinkTwiceError(f"{hits} hits out of {n} is not possible. Give hits between 0 and n.")
    if n == 0:
        return 0.0, 1.0
    centre = (hits + Z**2 / 2) / (n + Z**2)
    margin = Z * math.sqrt(hits * (n - hits) / n + Z**2 / 4) / (n + Z**2)
    low, high = centre - margin, centre + margin
    if hits == 0:
        low = 0.0  # exactly, with no rounding error
    if hits == n:
        high = 1.0
    return low, high


@dataclass(frozen=True, repr=False)
class Rate:
    hits: int
    n: int  # the scored items only
    unscored: dict[str, int] = field(default_factory=dict)  # the others, by cause

    @classmethod
    def of(cls, marks: Iterable[bool | str]) -> "Rate":
        """Count marks: True is a hit, False a miss, and a word is the reason why an item has no score."""
        counts = Counter(marks)
        hits, misses = counts.pop(True, 0), counts.pop(False, 0)
        return cls(hits, hits + misses, {str(cause): counts[cause] for cause in sorted(counts)})

    @property
    def value(self) -> float | None:
        if self.n:
            return self.hits / self.n
        return None

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.hits, self.n)

    def as_json(self) -> dict[str, Any]:
        return {"hits": self.hits, "n": self.n, "interval": list(self.interval), "unscored": self.unscored}

    def __repr__(self) -> str:
        low, high = self.interval
        share = f"{self.hits}/{self.n} = {self.value or 0:.0%}"
        return _with_unscored(phrase("{share} ({low:.0%} to {high:.0%})", share=share, low=low, high=high), self)


@dataclass(frozen=True, repr=False)
class Mean:
    values: tuple[float, ...]
    unscored: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, marks: Iterable[float | str]) -> "Mean":
        """Average scores. A word is the reason why an item has no score."""
        marks = list(marks)
        causes = Counter(sorted(mark for mark in marks if isinstance(mark, str)))
        return cls(tuple(mark for mark in marks if not isinstance(mark, str)), dict(causes))

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def value(self) -> float | None:
        if self.values:
            return fmean(self.values)
        return None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The middle 95% of the means of 2,000 seeded resamples.

        Values that are all alike give no interval. Their resamples would claim a certainty that no sample has.
        """
        if len(set(self.values)) < 2:
            return None
        generator, values = random.Random(0), sorted(self.values)
        means = sorted(fmean(generator.choices(values, k=self.n)) for _ in range(2000))
        return means[50], means[-51]

    def as_json(self) -> dict[str, Any]:
        return {"mean": self.value, "n": self.n, "interval": self.interval, "unscored": self.unscored}

    def __repr__(self) -> str:
        score = phrase("{mean:.1f} (n = {n})", mean=self.value or 0, n=self.n)
        if interval := self.interval:
            low, high = interval
            score = phrase(
                "{mean:.1f} ({low:.1f} to {high:.1f}, n = {n})", mean=self.value, low=low, high=high, n=self.n
            )
        return _with_unscored(score, self)


@dataclass(frozen=True)
class Paired:
    """Two methods on the same items. Only the items on which they differ tell them apart."""

    first_better: int
    second_better: int
    ties: int

    @classmethod
    def of(cls, first: Sequence[float | str], second: Sequence[float | str]) -> "Paired":
        """Compare item by item, leaving out those that either method could not score."""
        pairs = zip(first, second, strict=True)
        gaps = [a - b for a, b in pairs if not isinstance(a, str) and not isinstance(b, str)]
        return cls(sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps), gaps.count(0))

    @property
    def p_value(self) -> float:
        """How often a fair coin splits this unevenly: the exact sign test (McNemar's, for right or wrong)."""
        n, fewer = self.first_better + self.second_better, min(self.first_better, self.second_better)
        return min(1.0, 2 * sum(math.comb(n, k) for k in range(fewer + 1)) / (1 << n))


def _with_unscored(score: str, measure: Rate | Mean) -> str:
    """The score, if there is one, and what could not be scored."""
    if not measure.n:
        score = phrase("no score")
    causes = ", ".join(f"{count} {cause}" for cause, count in measure.unscored.items())
    if causes:
        return f"{score}; unscored: {causes}"
    return score
