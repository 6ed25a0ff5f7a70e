"""A rate's interval, for the scorers and the report alike."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, cast

from inspect_ai.scorer import MetricProtocol, SampleScore, Score, ci_wilson

LEVEL = 0.05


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
    """The mean of figures from 0 to 1, with Inspect's Wilson interval, clustered for repeats."""
    clusters = clusters_of(observations)
    mean = fmean(each.value for each in observations)
    # Where no cluster differs, Inspect would fall back on counting every repeat as independent.
    if all(abs(fmean(cluster) - mean) < 1e-12 for cluster in clusters):
        clusters = [[mean]] * len(clusters)
    scores = [
        SampleScore(score=Score(value=value), sample_metadata={"cluster": number})
        for number, cluster in enumerate(clusters)
        for value in cluster
    ]
    wilson = ci_wilson(1 - LEVEL, cluster="cluster" if len(scores) > len(clusters) else None)
    bounds = cast(Mapping[str, float], cast(MetricProtocol, wilson)(scores))
    return Interval(mean, min(bounds["lower"], mean), max(bounds["upper"], mean))


def evenly(observations: Sequence[Observation]) -> list[Observation]:
    """One observation for each seed or story: its mean. So each weighs the same in a `rate`."""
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
