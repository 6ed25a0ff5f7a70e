"""The sum of a rate over parts that share their seeds, as the ladder's height is of its rungs."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean, variance

from wtd_eval.core.intervals import Interval, Observation, Z, evenly, student, wilson

Parts = Sequence[Sequence[Observation]]


def shares_by_seed(parts: Parts) -> list[Observation]:
    """One value for each seed. Their mean is the mean of the parts' rates.

    With every run there, it is the seed's mean over the parts. Otherwise each run moves it by how
    far that run is from its part's rate, so that lacking a hard part does a seed no favour.
    """
    parts = list(map(evenly, parts))
    rates = [fmean(each.value for each in part) for part in parts]
    moved: dict[Hashable, float] = defaultdict(float)
    for part, rate in zip(parts, rates, strict=True):
        for each in part:
            moved[each.seed] += (each.value - rate) / len(part)
    return [
        Observation(seed, 1, round(fmean(rates) + by * len(moved) / len(parts), 12))
        for seed, by in moved.items()
    ]


def sum_of_rates(parts: Parts) -> Interval:
    """Wilson's interval of the mean rate, times the parts.

    Runs that share a seed count as fewer, by Korn and Graubard's method, and never as more.
    """
    shares = [each.value for each in shares_by_seed(parts)]
    mean, trials = min(max(fmean(shares), 0), 1), float(sum(len(evenly(part)) for part in parts))
    if len(shares) > 1 and (spread := variance(shares)):
        trials = min(trials, len(shares) * mean * (1 - mean) / spread)
    share = wilson(mean, trials, student(len(shares) - 1) if len(shares) > 1 else Z)
    return Interval(*(end * len(parts) for end in (share.value, share.lower, share.upper)))
