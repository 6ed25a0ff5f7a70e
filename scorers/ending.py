"""A column for Inspect's list of samples, which shows only the first scorer's answer."""

from inspect_ai.scorer import Score, Scorer, Target
from inspect_ai.solver import TaskState

from wtd_eval.scorers.measuring import record_of
from wtd_eval.scorers.naming import game_scorer


@game_scorer(metrics=[])
def ending() -> Scorer:
    """How a labyrinth's run ended, or why it is unfinished, in words."""
    from wtd_eval.labyrinth.spec import LABYRINTH

    async def score(state: TaskState, target: Target) -> Score:
        record = record_of(LABYRINTH, state)
        if record and record.reach.ending:
            return Score(value=record.reach.ending.replace("_", " "))
        return Score(value=f"unfinished: {record.unfinished if record else 'not played'}")

    return score
