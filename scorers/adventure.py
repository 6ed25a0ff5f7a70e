"""The score of an adventure, from its record alone. `wtd_eval.adventure.record` describes it."""

from math import nan

from inspect_ai.scorer import Score, Scorer, Target
from inspect_ai.solver import TaskState

from wtd_eval.scorers.metrics import NEVER_PLAYED, rate, unfinished
from wtd_eval.scorers.naming import game_scorer


@game_scorer(metrics=[rate("progress"), rate("victory"), unfinished()])
def progress() -> Scorer:
    """The share of achievements earned or, without any, of the game's own maximum score."""
    from wtd_eval.adventure.measures import summarise
    from wtd_eval.adventure.record import STORE_KEY, Record, Summary

    async def score(state: TaskState, target: Target) -> Score:
        stored = state.store.get(STORE_KEY)
        record = None if stored is None else Record.model_validate(stored)
        run = summarise(record) if record else Summary()
        metadata = run.model_dump(exclude={"unfinished"})
        if not (record and record.ending):
            reason = (record.unfinished or "stopped") if record else NEVER_PLAYED
        elif not run.out_of:
            reason = "no achievements, and no maximum score"
        else:
            points = run.points_by(run.turns)
            unit = "achievements" if record.setup.achievements else "points"
            return Score(
                value={
                    "progress": min(points / run.out_of, 1.0),
                    "victory": int(record.ending in ("victory", "all_achievements")),
                },
                answer=record.ending,
                explanation=f"Reached {points} of {run.out_of} {unit} in {run.turns} turns.",
                metadata=metadata,
            )
        return Score(
            value={"progress": nan, "victory": nan},
            answer="unfinished",
            explanation=f"Not scored, after {run.turns} turns: {reason}.",
            metadata=metadata | {"unfinished": reason},
        )

    return score
