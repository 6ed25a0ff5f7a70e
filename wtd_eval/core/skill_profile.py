"""Skills as rates over events, and the one in which a player falls shortest of a reference."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import hypot, log
from typing import NamedTuple

from wtd_eval.core.intervals import Interval, Z, wilson

LEAST_GAP = 0.05
"""A rate this close to the reference's is no weakness, however many runs show the difference."""

FEWEST_SEEDS = 4
"""A skill that fewer seeds gave a chance to show is never called a weakness."""


@dataclass(frozen=True, kw_only=True)
class SkillMeasure:
    key: str
    """Where a score's metadata keeps the run's `{"count", "chances"}`."""
    name: str
    """It completes the sentence "It falls shortest in ..."."""
    meaning: str
    """What is counted. It follows a percentage: "80%" and "of meetings were survived"."""
    higher_is_better: bool


@dataclass(frozen=True)
class Tally:
    """How often something happened, and how often it could have."""

    count: int = 0
    chances: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.count + other.count, self.chances + other.chances)

    def excess(self, rate: float) -> float:
        """How far the count is above what this rate would give."""
        return self.count - rate * self.chances


class RunTallies(NamedTuple):
    """One finished run. A skill that its tallies lack was not measured in it."""

    seed: Hashable
    game: Hashable
    """What tells the games of a seed apart."""
    tallies: Mapping[str, Tally]


@dataclass(frozen=True)
class SkillRate(Interval):
    """All the counts over all the chances, with a 95% interval."""

    count: int
    chances: int


@dataclass(frozen=True)
class Weakness:
    """A skill, and both players' rates on the games that both played."""

    skill: SkillMeasure
    rate: SkillRate
    reference: SkillRate

    def sentence(self, player: str, reference: str) -> str:
        return (
            f"{player} falls shortest in {self.skill.name}: {self.rate.value:.0%}"
            f" {self.skill.meaning} ({self.rate.count} of {self.rate.chances}),"
            f" against {self.reference.value:.0%} for {reference} on the same games."
        )


def skill_rate(skill: SkillMeasure, runs: Sequence[RunTallies]) -> SkillRate | None:
    """The rate with Wilson's interval, clustered by seed. None if the runs gave no chance.

    Events on one seed resemble each other, so they count as fewer independent ones: as many as
    would give the variance that is seen between seeds, and never more than there were.
    """
    clusters = [tally for tally in _by_seed(skill, runs).values() if tally.chances]
    if not clusters:
        return None
    total, seeds = sum(clusters, Tally()), len(clusters)
    rate = total.count / total.chances
    spread = hypot(*(tally.excess(rate) for tally in clusters)) / total.chances
    if spread > 1e-12:
        events = min(rate * (1 - rate) / spread**2 * (seeds - 1) / seeds, total.chances)
    else:
        events = seeds  # No seed differs, so nothing shows that its events are independent.
    return SkillRate(**vars(wilson(rate, events)), **vars(total))


def weakness(
    skills: Sequence[SkillMeasure], runs: Sequence[RunTallies], reference: Sequence[RunTallies]
) -> Weakness | None:
    """The skill with the widest gap to the reference, of those whose gap chance cannot explain.

    Only games that both played are compared. The widest gap is the greatest ratio of odds, so
    that going from 1% to 14% counts for more than going from 7% to 25%.
    """
    found = []
    for skill in skills:
        ours, theirs = _shared(skill, runs, reference), _shared(skill, reference, runs)
        rate, standard = skill_rate(skill, ours), skill_rate(skill, theirs)
        if not rate or not standard or abs(rate.value - standard.value) <= LEAST_GAP:
            continue
        if _shortfall(skill, ours, theirs) > Z:
            found.append(Weakness(skill, rate, standard))
    return max(
        found, key=lambda it: abs(_log_odds(it.rate) - _log_odds(it.reference)), default=None
    )


def _shortfall(
    skill: SkillMeasure, runs: Sequence[RunTallies], reference: Sequence[RunTallies]
) -> float:
    """The paired score test: in standard errors, how much worse the runs are, seed by seed."""
    ours, theirs = _by_seed(skill, runs), _by_seed(skill, reference)
    if sum(bool(ours[seed].chances or theirs[seed].chances) for seed in ours) < FEWEST_SEEDS:
        return 0
    both = sum([*ours.values(), *theirs.values()], Tally())
    pooled = both.count / both.chances
    excesses = [(ours[seed].excess(pooled), theirs[seed].excess(pooled)) for seed in ours]
    differences = [one - other for one, other in excesses]
    # Sharing a seed can only make two players more alike. Where they seem to go opposite ways,
    # that is the gap itself and not noise, so the error is never above that of unpaired runs.
    error = min(hypot(*differences), hypot(*chain.from_iterable(excesses)))
    above = sum(differences) / error if error > 1e-12 else 0
    return -above if skill.higher_is_better else above


def _log_odds(rate: SkillRate) -> float:
    """Two events are added to each side, or a rate of 0 in a few chances would outweigh all."""
    return log((rate.count + 2) / (rate.chances - rate.count + 2))


def _shared(
    skill: SkillMeasure, runs: Sequence[RunTallies], others: Sequence[RunTallies]
) -> list[RunTallies]:
    games = {(run.seed, run.game) for run in others if skill.key in run.tallies}
    return [run for run in runs if (run.seed, run.game) in games and skill.key in run.tallies]


def _by_seed(skill: SkillMeasure, runs: Sequence[RunTallies]) -> dict[Hashable, Tally]:
    """With one seed only, all that is said is about that seed, so its epochs are the clusters."""
    one_seed = len({run.seed for run in runs}) == 1
    clusters: dict[Hashable, Tally] = defaultdict(Tally)
    for seed, game, tallies in runs:
        if skill.key in tallies:
            clusters[game if one_seed else seed] += tallies[skill.key]
    return clusters
