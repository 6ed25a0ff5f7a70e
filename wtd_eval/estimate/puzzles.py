"""The puzzles' requests, counted as they would be sent."""

from functools import partial
from typing import NamedTuple

from wtd_eval.core.parallel import cores, workers
from wtd_eval.estimate.usage import MOST_PROCESSES, Sample, Sizes, Usage
from wtd_eval.puzzles.exporting import dialogue_of, proved
from wtd_eval.puzzles.setup import Setup
from wtd_eval.puzzles.skills import DEFAULT_SEEDS

_PUZZLES_PER_PROCESS = 30


class _Counted(NamedTuple):
    system: str
    requests: list[float]


def sample(setup: Setup, sizes: Sizes) -> Sample:
    """The task's default puzzles. Only their system messages can be cached."""
    seeds, count = setup.among(DEFAULT_SEEDS), partial(_count, setup, sizes)
    if (processes := min(cores(), MOST_PROCESSES, len(seeds) // _PUZZLES_PER_PROCESS)) <= 1:
        puzzles = list(map(count, seeds))
    else:
        with workers(processes) as pool:
            puzzles = pool.map(count, seeds, 5)
    return Sample(
        seeds=[
            Usage(len(requests), sum(requests), len(requests) * sizes.count(system))
            for system, requests in puzzles
        ],
        largest_request=max(max(puzzle.requests) for puzzle in puzzles),
        first_uncached=sum(map(sizes.count, sorted({puzzle.system for puzzle in puzzles}))),
        basis=f"From {len(puzzles):,} of the task's own puzzles",
        rate="shares solved",
    )


def _count(setup: Setup, sizes: Sizes, seed: int) -> _Counted:
    requests = [each.request for each in dialogue_of(proved(setup, seed)).requests]
    tokens = [sum(sizes.count(message.text) for message in request) for request in requests]
    return _Counted(requests[0][0].parts[0], tokens)
