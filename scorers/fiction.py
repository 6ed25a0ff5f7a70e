"""The score of an adventure, from its record alone. `wtd_eval.fiction.record` describes it."""

from math import nan

from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import TaskState

from wtd_eval.scorers.metrics import ci95, rate, unfinished


@scorer(metrics=[{name: [rate(), ci95()] for name in ("progress", "victory")}, unfinished()])
def progress() -> Scorer:
    """The share of achievements earned or, without any, of the game's own maximum score."""
    from wtd_eval.fiction.measures import summarise
    from wtd_eval.fiction.record import STORE_KEY, Record, Summary

    async def score(state: TaskState, target: Target) -> Score:
        stored = state.store.get(STORE_KEY)
        record = None if stored is None else Record.model_validate(stored)
        run = summarise(record) if record else Summary()
        metadata = run.model_dump(exclude={"unfinished"})
        if not (record and record.ending):
            reason = (record and record.unfinished) or "stopped"
            return Score(
                value={"progress": nan, "victory": nan},
                answer="unfinished",
                explanation=f"Unfinished ({reason}) after {run.turns} turns, and so not scored.",
                metadata=metadata | {"unfinished": reason},
            )
        if run.out_of:
            points = run.points_by(run.turns)
            share = min(points / run.out_of, 1.0)
            unit = "achievements" if record.setup.achievements else "points"
            reached = f"Reached {points} of {run.out_of} {unit}"
        else:
            share, reached = nan, "With no achievements and no maximum score, no progress is known"
        return Score(
            value={"progress": share, "victory": int(record.ending == "victory")},
            answer=record.ending,
            explanation=f"{reached} in {run.turns} turns.",
            metadata=metadata,
        )

    return score
