"""The labyrinth's scorers. Both read only the run's record, so a stored log scores the same."""

from inspect_ai.scorer import Metric, SampleScore, Scorer, Value, metric

from wtd_eval.scorers.measuring import measuring
from wtd_eval.scorers.metrics import finished, rate, share, unfinished
from wtd_eval.scorers.naming import game_scorer


@game_scorer(metrics=[rate("win"), rate("retreat"), rate("loss"), unfinished()])
def outcome() -> Scorer:
    """Win, retreat or loss. An unfinished run is none of them, and is counted apart."""
    return measuring("labyrinth", "outcome")


@metric(scores="unreduced")
def blunder_rates() -> Metric:
    """Each blunder's count over its opportunities, in the finished runs that gave any."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.labyrinth.measures.blunders import Blunder

        runs = finished(scores)
        return {blunder.value: share(runs, blunder) for blunder in Blunder}

    return compute


@game_scorer(metrics=[rate("progress"), blunder_rates()])
def diagnosis() -> Scorer:
    """How far the run got, the blunders that its text proves, its habits and its protocol."""
    return measuring("labyrinth", "diagnosis")
