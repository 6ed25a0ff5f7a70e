"""How a game describes its requests to `wtd estimate`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple


class Request(NamedTuple):
    tokens: float
    repeated: float
    """The tokens with which an earlier request began too, in this run or in another."""
    leeway: float = 0
    """How many more it may hold, where `tokens` is a mean."""


class Price(NamedTuple):
    """For a million tokens, in any currency."""

    input: float
    output: float
    cached: float | None = None
    """For input that the provider reads from its prompt cache. By default, the same as for any."""

    def of(self, sent: float, cached: float, output: float) -> float:
        saved = 0 if self.cached is None else cached * (self.input - self.cached)
        return (sent * self.input + output * self.output - saved) / 1e6


@dataclass(frozen=True)
class Sizes:
    """How a text's tokens are counted, and how long the model's replies are taken to be."""

    count: Callable[[str], float]
    reply_tokens: int
    """A reply is paid for again as input whenever a later request repeats it."""
    reasoning_tokens: int = 0


@dataclass(frozen=True)
class EstimateSpec:
    """By default, the game's demonstration is played, and each of its requests is counted."""

    reply_tokens: Callable[[Any], int] = lambda setup: 1
    """What a reply is taken to hold, unless the user says."""
    rate: str | None = None
    """What the task's scores are called, where each is a share of runs."""
    by_player: bool = False
    """Whether the bill depends on how a model plays, so that a reference player stands for it."""
    growing_turns: Callable[[Any], int] = lambda setup: 0
    """For how many turns after the first a request keeps growing, if the run lasts."""
    requests: Callable[[Any, Sizes], list[Request]] | None = None
    """Works a run's requests out, where a model's run would be far longer than a demonstration."""
