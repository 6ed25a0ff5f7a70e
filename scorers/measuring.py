"""Turns a game's measure into an Inspect scorer."""

from functools import lru_cache
from math import nan
from typing import TYPE_CHECKING, Any

from inspect_ai.scorer import Score, Scorer, Target
from inspect_ai.solver import TaskState

if TYPE_CHECKING:
    from wtd_eval.core.spec import AnyGame

NEVER_PLAYED = "no run was played (a solver of your own goes inside wtd_eval.solvers.play)"


def measuring(game_name: str, measure_name: str) -> Scorer:
    """It reads only the run's record, so `inspect score` gives a stored log today's measures."""
    from wtd_eval.games import game_named

    game = game_named(game_name)
    measure = game.measures[measure_name]

    async def score(state: TaskState, target: Target) -> Score:
        if record := record_of(game, state):
            return Score(**vars(measure.judge(record)))
        return Score(
            value=dict.fromkeys(measure.keys, nan),
            answer="unfinished",
            explanation=f"Not scored: {NEVER_PLAYED}.",
            metadata={"ending": None, "unfinished": NEVER_PLAYED},
        )

    return score


def record_of(game: "AnyGame", state: TaskState) -> Any:
    """A sample's record, or None. Its scorers run one after another, and share one reading."""
    stored = state.store.get(game.store_key)
    if isinstance(stored, str):
        return _read(game.name, stored)
    return game.record_in({game.store_key: stored})


@lru_cache(maxsize=1)
def _read(game_name: str, text: str) -> Any:
    from wtd_eval.games import game_named

    game = game_named(game_name)
    return game.record_in({game.store_key: text})
