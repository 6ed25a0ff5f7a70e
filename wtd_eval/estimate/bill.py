"""From a sample of runs to the bill, and from a budget to the seeds that it buys."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from wtd_eval.core.estimating import Price, Sizes
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.intervals import Z
from wtd_eval.core.power import detectable_gap
from wtd_eval.core.seeds import MAX_SEEDS
from wtd_eval.estimate.sample import SampledRuns, Usage, variation
from wtd_eval.estimate.tokens import count_roughly


class Bill(BaseModel):
    requests: int
    input_tokens: int
    cached_share: float
    output_tokens: int
    cost: float | None
    cost_with_cache: float | None
    seeds_in_budget: int | None = None
    seeds_in_budget_with_cache: int | None = None


class Estimate(BaseModel):
    """`--json` prints it whole, so fields are only ever added."""

    format: Literal[1] = 1
    task: str
    runs: int
    player: str | None
    """None where the bill does not depend on how a model plays. All three bills are then equal."""
    games_sampled: int
    approximate: bool
    reply_tokens: int
    reasoning_tokens: int
    short: Bill
    """If every game were like the cheapest fifth."""
    expected: Bill
    long: Bill
    """If every game were like the dearest fifth."""
    margin: float | None
    """The share by which luck may move this player's input tokens, 19 times in 20."""
    seeds: int
    budget: float | None
    largest_request: int
    context_needed: int
    """For the largest request and its reply."""
    detectable_gap: float | None
    """None if there are too few seeds to show any gap, or if the score is not a rate."""


@dataclass(frozen=True)
class Order:
    """What is to be paid for."""

    sample: SampledRuns
    sizes: Sizes
    epochs: int = 1
    prices: Price | None = None
    budget: float | None = None

    def estimate(self, task: str, seeds: int) -> Estimate:
        """The bill for so many seeds or, if there is a budget, for as many as it buys."""
        sample, sizes, usual = self.sample, self.sizes, self.sample.seeds
        if self.budget is not None and not (seeds := self._seeds_in_budget(usual) or 0):
            raise BadInput(
                f"A budget of {self.budget:g} buys no seed: one costs about "
                f"{self._cost(usual, 1):.3g}."
            )
        ranked, fifth = sorted(usual, key=lambda seed: seed.input_tokens), max(len(usual) // 5, 1)
        short, long = (ranked[:fifth], ranked[-fifth:]) if sample.player else (usual, usual)
        # Epochs share a labyrinth, so only seeds are counted as evening luck out.
        luck = sqrt(1 / seeds + 1 / len(usual))
        return Estimate(
            task=task,
            runs=round(seeds * sample.runs_per_seed) * self.epochs,
            player=sample.player,
            games_sampled=len(usual),
            approximate=sizes.count is count_roughly,
            reply_tokens=sizes.reply_tokens,
            reasoning_tokens=sizes.reasoning_tokens,
            short=self._bill(short, seeds),
            expected=self._bill(usual, seeds),
            long=self._bill(long, seeds),
            margin=Z * variation(usual) * luck if sample.player else None,
            seeds=seeds,
            budget=self.budget,
            largest_request=ceil(sample.largest_request),
            context_needed=ceil(sample.largest_request) + self._output_per_request,
            detectable_gap=detectable_gap(seeds) if sample.rate else None,
        )

    @property
    def _output_per_request(self) -> int:
        return self.sizes.reply_tokens + self.sizes.reasoning_tokens

    def _total(self, like: Sequence[Usage], seeds: int) -> Usage:
        requests, sent, cached = (
            fmean(column) * seeds * self.epochs for column in zip(*like, strict=True)
        )
        return Usage(requests, sent, max(cached - self.sample.first_uncached, 0))

    def _cost(self, like: Sequence[Usage], seeds: int, with_cache: bool = False) -> float | None:
        if not self.prices or (with_cache and self.prices.cached is None):
            return None
        requests, sent, cached = self._total(like, seeds)
        output = requests * self._output_per_request
        return self.prices.of(sent, cached if with_cache else 0, output)

    def _seeds_in_budget(self, like: Sequence[Usage], with_cache: bool = False) -> int | None:
        one, two = (self._cost(like, seeds, with_cache) for seeds in (1, 2))
        if self.budget is None or one is None or two is None:
            return None
        if self.budget < one:
            return 0
        # The first seed costs more than the rest where it has to fill the cache.
        further = (self.budget - one) / (two - one) if two > one else MAX_SEEDS
        return int(min(1 + further + 1e-9, MAX_SEEDS))

    def _bill(self, like: Sequence[Usage], seeds: int) -> Bill:
        requests, sent, cached = self._total(like, seeds)
        return Bill(
            requests=round(requests),
            input_tokens=round(sent),
            cached_share=cached / sent,
            output_tokens=round(requests * self._output_per_request),
            cost=self._cost(like, seeds),
            cost_with_cache=self._cost(like, seeds, with_cache=True),
            seeds_in_budget=self._seeds_in_budget(like),
            seeds_in_budget_with_cache=self._seeds_in_budget(like, with_cache=True),
        )
