"""A column for Inspect's list of samples, which shows only the first scorer's answer."""

from inspect_ai.scorer import Score, Scorer, Target
from inspect_ai.solver import TaskState

from wtd_eval.scorers.naming import game_scorer


@game_scorer(metrics=[])
def how_the_run_ended() -> Scorer:
    """The ending, or why the run is unfinished. A long name gets it a wide column."""

    async def score(state: TaskState, target: Target) -> Score:
        from wtd_eval.games import game_of
        from wtd_eval.scorers.measuring import record_of

        found = game_of(state.metadata)
        record = found and record_of(found[0], state)
        told = (
            found[0].verdict(record).metadata if found and record else {"unfinished": "not played"}
        )
        ending, unfinished = told.get("ending"), told.get("unfinished")
        return Score(
            value=unfinished or str(ending).replace("_", " "),
            metadata={"ending": ending, "unfinished": unfinished},
        )

    return score
