"""The Inspect scorers. Each reads only the run's record, so a stored log scores the same."""

from inspect_ai.scorer import Scorer

from wtd_eval.scorers.measuring import measuring, naming_the_ending
from wtd_eval.scorers.metrics import (
    blunder_rates,
    by_skill_and_level,
    height,
    knew_but_missed,
    rate,
    unfinished,
)
from wtd_eval.scorers.naming import game_scorer

__all__ = ["diagnosis", "how_the_run_ended", "outcome", "progress", "solved"]


@game_scorer(metrics=[height(), rate("win"), rate("retreat"), rate("loss"), unfinished()])
def outcome() -> Scorer:
    """Win, retreat or loss. An unfinished run is none of them, and is counted apart."""
    return measuring("labyrinth", "outcome")


@game_scorer(metrics=[rate("progress"), blunder_rates()])
def diagnosis() -> Scorer:
    """How far the run got, the blunders that its text proves, its habits and its protocol."""
    return measuring("labyrinth", "diagnosis")


@game_scorer(metrics=[rate("correct"), by_skill_and_level(), knew_but_missed(), unfinished()])
def solved() -> Scorer:
    """Whether the reply gave the answer. Its explanation is the proof, in plain words."""
    return measuring("puzzles", "solved")


@game_scorer(metrics=[rate("progress"), rate("victory"), unfinished()])
def progress() -> Scorer:
    """The share of achievements earned or, without any, of the game's own maximum score."""
    return measuring("adventure", "progress")


@game_scorer(metrics=[])
def how_the_run_ended() -> Scorer:
    """A column for Inspect's list of samples. A long name gets it a wide one."""
    return naming_the_ending()
