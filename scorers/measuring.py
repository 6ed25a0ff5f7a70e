"""Turns a game's measure into an Inspect scorer."""

from math import nan

from inspect_ai.scorer import Score, Scorer, Target
from inspect_ai.solver import TaskState

NEVER_PLAYED = "no run was played (a solver of your own goes inside wtd_eval.solvers.play)"


def measuring(game_name: str, measure_name: str) -> Scorer:
    """It reads only the run's record, so `inspect score` gives a stored log today's measures."""
    from wtd_eval.games import game_named

    game = game_named(game_name)
    measure = game.measures[measure_name]

    async def score(state: TaskState, target: Target) -> Score:
        if record := game.record_in(dict(state.store.items())):
            return Score(**vars(measure.judge(record)))
        return Score(
            value=dict.fromkeys(measure.keys, nan),
            answer="unfinished",
            explanation=f"Not scored: {NEVER_PLAYED}.",
            metadata={"ending": None, "unfinished": NEVER_PLAYED},
        )

    return score
