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
    from wtd_eval.games import game_named

    game = game_named(game_name)
    measure = game.measures[measure_name]

    async def score(state: TaskState, target: Target) -> Score:
        if record := _record(game, state):
            return Score(**vars(measure.judge(record)))
        return Score(
            value=dict.fromkeys(measure.keys, nan),
            answer="unfinished",
            explanation=f"Not scored: {NEVER_PLAYED}.",
            metadata={"ending": None, "unfinished": NEVER_PLAYED},
        )

    return score


def naming_the_ending() -> Scorer:
    """Its value is the ending in words, or why the run is unfinished."""
    from wtd_eval.games import game_of

    async def score(state: TaskState, target: Target) -> Score:
        told: dict[str, Any] = {"ending": None, "unfinished": "not played"}
        if (found := game_of(state.metadata)) and (record := _record(found[0], state)):
            metadata = found[0].verdict(record).metadata
            told = {key: metadata.get(key) for key in told}
        return Score(value=told["unfinished"] or told["ending"].replace("_", " "), metadata=told)

    return score


def _record(game: "AnyGame", state: TaskState) -> Any:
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
