"""Runs that are made for the export, on training seeds."""

from collections.abc import Callable, Mapping
from functools import partial

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.splits import TRAINING_SEEDS, Split
from wtd_eval.export.rows import Run, Source
from wtd_eval.labyrinth.exporting import dialogue_of
from wtd_eval.labyrinth.self_play import play_run, why_absent
from wtd_eval.labyrinth.setup import Setup, setup_from
from wtd_eval.puzzles import exporting as puzzles
from wtd_eval.puzzles.setup import Setup as PuzzleSetup

_SEEDS_PER_JOB = 4


def from_player(
    player: str, difficulty: str, options: Mapping[str, str], games: int, skip: int = 0
) -> Source:
    setup = setup_from(difficulty, "baseline", options)
    if reason := why_absent(setup, player):
        raise BadInput(reason)
    return _source(partial(_played, player, setup), Split(TRAINING_SEEDS), games, skip)


def from_puzzles(options: Mapping[str, str], count: int, skip: int = 0) -> Source:
    setup = puzzles.setup_from("reasoning", options)
    return _source(partial(_proved, setup), puzzles.split_of(setup, TRAINING_SEEDS), count, skip)


def _played(player: str, setup: Setup, seed: int) -> Run:
    return Run(dialogue_of(play_run(setup, player, seed)), 1, f"wtd/{player}")


def _proved(setup: PuzzleSetup, seed: int) -> Run:
    return Run(puzzles.dialogue_of(puzzles.proved(setup, seed)), 1, "proof")


def _source(run_of: Callable[[int], Run], split: Split, count: int, skip: int) -> Source:
    numbers = range(skip, skip + count)
    starts = range(0, count, _SEEDS_PER_JOB)
    batches = (list(map(split.nth, numbers[at : at + _SEEDS_PER_JOB])) for at in starts)
    return Source((partial(map, run_of, seeds) for seeds in batches), len(starts))
