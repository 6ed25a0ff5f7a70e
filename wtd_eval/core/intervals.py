"""A rate's interval, for the scorers and the report alike."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, harmonic_mean, variance
from typing import NamedTuple

LEVEL = 0.05

Z = NormalDist().inv_cdf(1 - LEVEL / 2)
"""The standard errors on each side of a 95% interval."""


class Observation(NamedTuple):
    seed: Hashable
    epoch: int
    value: float


@dataclass(frozen=True)
class Interval:
    value: float
    lower: float
    upper: float


def rate(observations: Sequence[Observation]) -> Interval:
    """The mean of figures from 0 to 1, in which each seed weighs the same, with its interval.

    Repeats of a seed count as fewer independent runs, by Korn and Graubard's method.
    """
    clusters = clusters_of(observations)
    means, seeds = list(map(fmean, clusters)), len(clusters)
    mean = fmean(means)
    # Where no seed differs, nothing shows that its repeats are independent.
    if seeds == len(observations) or max(means) - min(means) < 1e-12:
        return wilson(mean, seeds)
    most = harmonic_mean([len(cluster) for cluster in clusters])
    return wilson(mean, seeds * min(mean * (1 - mean) / variance(means), most), student(seeds - 1))


def wilson(share: float, trials: float, quantile: float = Z) -> Interval:
    prior = quantile**2 / trials
    centre = (share + prior / 2) / (1 + prior)
    half = sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
    return Interval(share, max(min(centre - half, share), 0.0), min(max(centre + half, share), 1.0))


def student(freedom: int) -> float:
    """What takes the place of `Z` where the variance comes from few clusters."""
    from scipy.special import stdtrit  # It is slow to load, and few evals need it.

    return float(stdtrit(freedom, 1 - LEVEL / 2))


def evenly(observations: Sequence[Observation]) -> list[Observation]:
    """One observation for each seed or story: its mean."""
    values = defaultdict(list)
    for each in observations:
        values[each.seed].append(each.value)
    return [Observation(seed, 1, fmean(cluster)) for seed, cluster in values.items()]


def clusters_of(observations: Sequence[Observation]) -> list[list[float]]:
    """Values by seed. With one seed only, all that is said is about that seed, so by epoch."""
    one_seed = len({each.seed for each in observations}) == 1
    clusters = defaultdict(list)
    for seed, epoch, value in observations:
        clusters[epoch if one_seed else seed].append(value)
    return list(clusters.values())
