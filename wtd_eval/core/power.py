"""How many pairs of runs the report's test needs to show a gap."""

from math import sqrt
from statistics import NormalDist

from wtd_eval.core.intervals import LEVEL

POWER = 0.8


def pairs_needed(
    gap: float, spread: float, step: float = 1, level: float = LEVEL, power: float = POWER
) -> float:
    """The normal approximation to the sign test, with a correction for continuity.

    A pair's difference has the mean `gap` and the mean square `spread`, and moves by `step`.
    """
    quantile = NormalDist().inv_cdf
    margin = -quantile(level / 2) * sqrt(spread) + quantile(power) * sqrt(max(spread - gap**2, 0))
    # This solves gap × n − step = margin × √n.
    return ((margin + sqrt(margin**2 + 4 * gap * step)) / (2 * gap)) ** 2


def detectable_gap(seeds: int) -> float | None:
    """The least gap in rates that so many seeds show, four times in five.

    Before a run, nothing is known of the models. So this takes the hardest case that is usual:
    their rates lie either side of a half, and they find different seeds hard.
    """
    gaps = (thousandths / 1000 for thousandths in range(1, 1001))
    return next((gap for gap in gaps if pairs_needed(gap, (1 + gap**2) / 2) <= seeds), None)
