"""Paired differences and their tests. Runs that share a labyrinth are never taken as independent.

`benchmarks/coverage.py` checks each of them by simulation.
"""

from collections.abc import Sequence
from functools import cache
from math import ceil, fsum, sqrt

import numpy as np
from scipy import special

from wtd_eval.core.intervals import LEVEL, Interval, Observation, clusters_of

POWER = 0.8
_GRID = 100
"""The exact test counts differences in steps of this share of the largest."""


class Paired:
    """Differences between two players, from -1 to 1, each from one game that both played."""

    def __init__(self, differences: Sequence[Observation]) -> None:
        clusters = clusters_of(differences)
        self._sums = np.array([fsum(cluster) for cluster in clusters])
        self._graded = any(each.value % 1 for each in differences)
        self._sizes = np.array([len(cluster) for cluster in clusters])

    def interval(self) -> Interval:
        """Bonett and Price's interval, with a clustered variance and Student's t.

        It adds one pair in each side's favour, so that a few agreeing pairs never look certain.
        """
        count = len(self._sums)
        mean = float(self._sums.sum() / self._sizes.sum())
        if count == 1:
            return Interval(mean, -1, 1)
        sums, sizes = np.append(self._sums, (1, -1)), np.append(self._sizes, (1, 1))
        centre = sums.sum() / sizes.sum()
        error = sqrt(((sums - centre * sizes) ** 2).sum() * count / (count - 1)) / sizes.sum()
        half = _student(count - 1) * error
        return Interval(mean, float(max(centre - half, -1)), float(min(centre + half, 1)))

    def p_value(self) -> float:
        """The exact two-sided test that swaps the players' names, a whole cluster at a time.

        For one win or loss a seed, this is McNemar's exact test.
        """
        sums = self._sums.round(9)
        if not sums.any():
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

    def pairs_to_detect(self, gap: float, level: float) -> int:
        """How many pairs like these would show a true difference of `gap`, four times in five."""
        size = self._sizes.mean()
        spread = ((self._sums**2).sum() + 2) / (self._sizes.sum() + 2)
        if not self._graded:
            # A gap in wins adds between none and all of itself to how often the players differ,
            # and they cannot differ less often than that.
            spread = max(spread + gap / 2, gap)
        quantiles = special.ndtri(1 - level / 2) + special.ndtri(POWER)
        # The second term is the price of an exact test, which moves in whole clusters.
        return ceil(float(quantiles**2 * spread / gap**2 + max(2 / gap, quantiles**2 * size)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment: the chance of any false finding in the whole family keeps to the level."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(float(p), 1) for p in adjusted]


@cache
def _student(freedom: int) -> float:
    return float(special.stdtrit(freedom, 1 - LEVEL / 2))
