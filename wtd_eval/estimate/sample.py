"""What a sample of a task's runs would send."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby, takewhile
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from wtd_eval.core import tool_play
from wtd_eval.core.estimating import Request, Sizes
from wtd_eval.core.parallel import in_parallel
from wtd_eval.core.reply import Reply
from wtd_eval.core.setup import Batch, Setup
from wtd_eval.core.spec import AnyGame
from wtd_eval.games import game_named

PRECISION = 0.03
"""A player plays until the standard error of its mean input is this share of it, or less."""
SEEDS = range(1_000_001, 1_005_001)
FEWEST_RUNS = 200
MOST_COUNTED = 300
"""Of a task's own runs, where no player stands for the model."""
SHORTEST_CACHED = 1024
"""The large providers cache no shorter start of a request."""


class Usage(NamedTuple):
    """What one seed costs."""

    requests: float
    input_tokens: float
    cached_tokens: float


@dataclass(frozen=True)
class SampledRuns:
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


class Counted(NamedTuple):
    """The requests of one run."""

    requests: list[Request]
    turns_grown: int = 0
    """The turns that it played after the first, while the request was still growing."""
    turns_to_grow: int = 0
    """Those that it would have played had it lasted to the limit."""

    @property
    def largest(self) -> float:
        return max(request.tokens + request.leeway for request in self.requests)


def sample_of(
    game: AnyGame, batch: Batch, player: str, sizes: Sizes, by_tools: bool = False
) -> SampledRuns:
    """The same runs every time, on any number of cores."""
    spec, own = game.estimate, sorted(batch.samples, key=lambda sample: sample.seed)
    # A seed is a run of each setup in a suite.
    by_seed = {seed: [it.setup for it in same] for seed, same in groupby(own, lambda it: it.seed)}
    setups = by_seed[own[0].seed]
    seeds = SEEDS if spec.by_player else list(by_seed)[: 1 if spec.requests else MOST_COUNTED]
    count = partial(_count_seed, count_by_tools if by_tools else count_run, setups, player, sizes)
    with closing(in_parallel(count, seeds, chunk=5)) as counted:
        played = list(_until_precise(counted) if spec.by_player else counted)
    runs = [run for seed in played for run in seed]
    basis = f"From {len(runs):,} of the task's own runs"
    if spec.by_player:
        aided = any(game.why_absent(setup, player) for setup in setups)
        basis = f"From {len(runs):,} games of wtd/{player}{', who was shown the whole log' * aided}"
    elif spec.requests:
        basis = f"For runs that use every turn ({len(runs[0].requests):,})"
    return SampledRuns(
        seeds=list(map(usage_of, played)),
        largest_request=largest_request(runs),
        first_uncached=sum({_cached(run.requests[0]) for run in runs}),
        basis=basis,
        runs_per_seed=len(setups),
        player=player if spec.by_player else None,
        rate=spec.rate,
    )


def count_run(setup: Setup, player: str, sizes: Sizes, seed: int) -> Counted:
    game = game_named(setup.game)
    if game.estimate.requests:
        return Counted(game.estimate.requests(setup, sizes))
    requests, turn = [], 1
    with closing(game.start(setup, seed, 1)) as run:
        opening = run.request()[0]
        previous = [(opening.role, opening.parts[0])]  # An earlier run has sent the system message.
        while not run.ending:
            parts = [(sent.role, part) for sent in run.request() for part in sent.parts]
            tokens = [
                sizes.reply_tokens if role == "assistant" else sizes.count(text)
                for role, text in parts
            ]
            same = takewhile(lambda pair: pair[0] == pair[1], zip(parts, previous, strict=False))
            requests.append(Request(sum(tokens), sum(tokens[: len(list(same))])))
            previous, turn = parts, run.turn
            run.answer(Reply(text=game.demonstrate(run, player)))
    return _counted(game, setup, requests, turn)


def count_by_tools(setup: Setup, player: str, sizes: Sizes, seed: int) -> Counted:
    """One conversation, in which each request repeats the last. The player never looks."""
    game = game_named(setup.game)
    with closing(game.start(setup, seed, 1)) as run:
        play, results = game.tool_play(run), []
        tools = sizes.count(f"{tool_play.ACT} {tool_play.CHOICE} {tool_play.LOOK}")
        fixed, opening = tools + sizes.count(play.rules()), tools + sizes.count(play.opening())
        while not run.ending:
            turn = run.turn
            results.append(sizes.count(play.act(game.demonstrate(run, player))))
    if game.estimate.requests:
        results = [fmean(results)] * len(game.estimate.requests(setup, sizes))
    sent = list(accumulate((sizes.reply_tokens + each for each in results[:-1]), initial=opening))
    return _counted(game, setup, list(map(Request, sent, [fixed, *sent])), turn)


def _counted(game: AnyGame, setup: Setup, requests: list[Request], last_turn: int) -> Counted:
    most = game.estimate.growing_turns(setup)
    return Counted(requests, min(last_turn - 1, most), max(most - last_turn + 1, 0))


def usage_of(runs: Sequence[Counted]) -> Usage:
    requests = [request for run in runs for request in run.requests]
    return Usage(len(requests), sum(it.tokens for it in requests), sum(map(_cached, requests)))


def largest_request(runs: Sequence[Counted]) -> float:
    """A model may outlive the player, so each run is carried on to the limit at the mean rate."""
    grown = sum(run.largest - run.requests[0].tokens for run in runs)
    rate = grown / max(sum(run.turns_grown for run in runs), 1)
    return max(run.largest + rate * run.turns_to_grow for run in runs)


def variation(seeds: Sequence[Usage]) -> float:
    """The standard deviation of a seed's input, as a share of the mean."""
    inputs = [seed.input_tokens for seed in seeds]
    return stdev(inputs) / fmean(inputs)


def _count_seed(
    count: Callable[[Setup, str, Sizes, int], Counted],
    setups: list[Setup],
    player: str,
    sizes: Sizes,
    seed: int,
) -> list[Counted]:
    return [count(setup, player, sizes, seed) for setup in setups]


def _until_precise(seeds: Iterator[list[Counted]]) -> Iterator[list[Counted]]:
    usages = []
    for count, runs in enumerate(seeds, 1):
        yield runs
        usages.append(usage_of(runs))
        due = count * len(runs) >= FEWEST_RUNS and count % (FEWEST_RUNS // 4) == 0
        if due and variation(usages) / sqrt(count) <= PRECISION:
            return


def _cached(request: Request) -> float:
    return request.repeated if request.repeated >= SHORTEST_CACHED else 0
