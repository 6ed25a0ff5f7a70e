"""Paired differences and their tests. Runs that share a seed are never taken as independent.

`benchmarks/coverage.py` checks each of them by simulation.
"""

from collections.abc import Sequence
from functools import cached_property
from math import ceil, fsum, log2, sqrt

import numpy as np
from scipy import special

from wtd_eval.core.intervals import LEVEL, Interval, Observation, clusters_of, student
from wtd_eval.core.power import pairs_needed

_GRID = 100
"""The exact test counts differences in steps of this share of the largest."""


class Paired:
    """Differences between two players, from -1 to 1, each from one game that both played."""

    def __init__(self, differences: Sequence[Observation], mean: float | None = None) -> None:
        """Give the `mean` if runs that have no partner also count in it."""
        clusters = clusters_of(differences)
        self.clusters, self.observations = len(clusters), len(differences)
        # Each cluster weighs the same, as if all were of the mean size.
        self._size = self.observations / self.clusters
        self._sums = np.array([fsum(it) * (self._size / len(it)) for it in clusters])
        self._graded = bool((self._sums.round(9) % 1).any())
        self._paired_mean = float(self._sums.sum() / self.observations)
        self.mean = self._paired_mean if mean is None else round(mean, 12)

    @property
    def least_p(self) -> float:
        """The p that so many clusters would give if one player were ahead in them all."""
        return 2 * 0.5**self.clusters

    def interval(self) -> Interval:
        """A 95% interval that leaves out zero exactly when the test's p is within the level.

        It is Bonett and Price's. Where that disagrees with the test, the end nearer zero is
        Miettinen's test-based limit, which takes its standard error from the p itself.
        """
        mean = self.mean
        if self.clusters == 1:
            return Interval(mean, -1, 1)
        lower, upper = (end + mean - self._paired_mean for end in self._bonett_price())
        if (lower > 0 or upper < 0) != (self._p <= LEVEL):
            p = min(max(self._p, 1e-300), 0.999)
            limit = mean * float(1 - special.ndtri(LEVEL / 2) / special.ndtri(p / 2))
            lower, upper = (limit, upper) if mean > 0 else (lower, limit)
        return Interval(mean, max(min(lower, mean), -1), min(max(upper, mean), 1))

    def _bonett_price(self) -> tuple[float, float]:
        """One pair is added in each side's favour, so that a few agreeing pairs never look certain.

        The variance is clustered, and the quantile is Student's.
        """
        count = self.clusters
        sums, sizes = np.append(self._sums, (1, -1)), np.array([self._size] * count + [1, 1])
        centre = sums.sum() / sizes.sum()
        error = sqrt(((sums - centre * sizes) ** 2).sum() * count / (count - 1)) / sizes.sum()
        half = student(count - 1) * error
        return float(centre - half), float(centre + half)

    def p_value(self) -> float:
        """The exact two-sided test that swaps the players' names, a whole cluster at a time.

        For one win or loss a seed, this is McNemar's exact test.
        """
        return self._p

    @cached_property
    def _p(self) -> float:
        sums = self._sums.round(9)
        if not sums.any() or self.mean * self._paired_mean <= 0:
            return 1
        if self._graded:
            sums = sums * _GRID / abs(sums).max()
        steps = sums.round().astype(int)
        steps //= np.gcd.reduce(steps)
        lesser = min(steps[steps > 0].sum(), -steps[steps < 0].sum())
        # The chance of each total up to the lesser side's, when every cluster picks a side by lot.
        chances = np.zeros(lesser + 1)
        chances[0] = 1
        for step in abs(steps[steps != 0]).tolist():
            chances[step:] += chances[:-step]
            chances /= 2
        return min(2 * float(chances.sum()), 1)

    def clusters_to_show(self, level: float) -> int | None:
        """How many clusters would show the gap that was seen, if they went as these did."""
        sums = self._sums.round(9)
        if not (gap := abs(round(float(sums.mean()), 9))):
            return None
        step = abs(sums[sums != 0]).min()
        approximate = pairs_needed(gap, (sums**2).mean(), step, level, power=0.5)
        # When one player is ahead wherever they differ, the exact number is known.
        least = ceil(log2(2 / level)) / (sums != 0).mean()
        one_sided = (sums >= 0).all() or (sums <= 0).all()
        return ceil(round(float(least if one_sided else max(least, approximate)), 6))

    def pairs_to_detect(self, gap: float, level: float) -> int:
        """How many pairs like these would show a true difference of `gap`, four times in five."""
        spread = ((self._sums**2).sum() + 2) / (self.observations + 2)
        if not self._graded:
            # A gap in wins adds between none and all of itself to how often the players differ,
            # and they cannot differ less often than that.
            spread = max(spread + gap / 2, gap)
        # The test counts clusters, each of which would carry the gap of all its pairs.
        size, sums = self._size, abs(self._sums[self._sums != 0])
        square = spread * size + gap**2 * size * (size - 1)
        # Its steps are those of a cluster that changes sides, and few are all on one side.
        step = np.clip(2 * sums.mean(), 1, size) if sums.any() else size
        return ceil(size * pairs_needed(gap * size, square, step, level))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment: the chance of any false finding in the whole family keeps to the level."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(float(p), 1) for p in adjusted]
