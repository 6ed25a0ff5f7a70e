"""The gap between two models that a number of seeds can show."""

from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
_Z_FOR_POWER = NormalDist().inv_cdf(0.8)


def detectable_gap(seeds: int) -> float | None:
    """The least gap in rates that the report's paired test shows, four times in five.

    Before a run, nothing is known of the models. So this takes the hardest case that is usual:
    their rates lie either side of a half, and they find different seeds hard. It is the normal
    approximation to McNemar's test, with a correction for continuity.
    """
    for thousandths in range(1, 1001):
        gap = thousandths / 1000
        disagree = (1 + gap**2) / 2
        spread = Z * sqrt(disagree) + _Z_FOR_POWER * sqrt(disagree - gap**2)
        if gap * seeds - 1 >= spread * sqrt(seeds):
            return gap
    return None
