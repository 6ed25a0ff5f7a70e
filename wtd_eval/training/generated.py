"""Runs that are made for the export, on training seeds."""

from collections.abc import Callable, Iterator
from functools import partial

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.splits import TRAINING_SEEDS
from wtd_eval.labyrinth.exporting import dialogue_of
from wtd_eval.labyrinth.self_play import play_run, why_absent
from wtd_eval.labyrinth.setup import Setup
from wtd_eval.training.rows import Run, Source

_SEEDS_PER_JOB = 4


def from_player(player: str, setup: Setup, games: int, skip: int = 0) -> Source:
    if reason := why_absent(setup, player):
        raise BadInput(reason)
    return _on_training_seeds(partial(_played, player, setup), games, skip)


def _played(player: str, setup: Setup, seed: int) -> Run:
    return Run(dialogue_of(play_run(setup, player, seed)), 1, f"wtd/{player}")


def _on_training_seeds(run_of: Callable[[int], Run], count: int, skip: int) -> Source:
    seeds = TRAINING_SEEDS[skip : skip + count]
    starts = range(0, len(seeds), _SEEDS_PER_JOB)
    jobs = (partial(_each, run_of, seeds[at : at + _SEEDS_PER_JOB]) for at in starts)
    return Source(jobs, len(starts))


def _each(run_of: Callable[[int], Run], seeds: range) -> Iterator[Run]:
    return map(run_of, seeds)
