"""What a sample of a task's runs would send. Each game has a module that takes such a sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

from wtd_eval.estimate.tokens import count_tokens

MOST_PROCESSES = 8
"""More would spend longer on starting than on counting."""


@dataclass(frozen=True)
class Sizes:
    """How tokens are counted, and how long the model's replies are taken to be."""

    exactly: bool
    reply_tokens: int
    """A reply is paid for again as input whenever a later request repeats it."""
    reasoning_tokens: int = 0

    def count(self, text: str) -> float:
        return count_tokens(text, self.exactly)


class Usage(NamedTuple):
    """What one seed costs."""

    requests: float
    input_tokens: float
    cached_tokens: float
    """Input that repeats the start of an earlier request, in whole messages and log entries."""


@dataclass(frozen=True)
class Sample:
    seeds: Sequence[Usage]
    largest_request: float
    """In a run that lasts to its turn limit."""
    first_uncached: float
    """The tokens that the seeds count as cached, but that one request must be the first to send."""
    basis: str
    """Where the figures come from, as a sentence with no full stop."""
    runs_per_seed: float = 1
    player: str | None = None
    """The reference player whose runs these are, where the bill depends on how a model plays."""
    rate: str | None = None
    """What the task's score is called, where it is a share of runs."""


def variation(seeds: Sequence[Usage]) -> float:
    """The standard deviation of a seed's input, as a share of the mean."""
    inputs = [seed.input_tokens for seed in seeds]
    return stdev(inputs) / fmean(inputs)
