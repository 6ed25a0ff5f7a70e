"""The adventure's scorer, and its metric over one story or a suite."""

from dataclasses import astuple
from math import isnan, nan

from inspect_ai.scorer import Metric, SampleScore, Scorer, Value, metric

from wtd_eval.scorers.measuring import measuring
from wtd_eval.scorers.metrics import finished, unfinished
from wtd_eval.scorers.naming import game_scorer


@metric(scores="unreduced")
def story_rate(key: str) -> Metric:
    """The mean of one 0-to-1 figure over finished runs, and its Wilson 95% interval.

    In a suite each story weighs the same, and the interval is clustered by story. A story is left
    out if any of its runs has an unknown figure, since those that are known are not a fair sample.
    """

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.core.intervals import Observation, evenly, rate

        is_suite = len({_story(run) for run in scores}) > 1
        values = [(run, float(run.score.as_dict()[key] or 0)) for run in finished(scores)]
        unknown = {_story(run) for run, value in values if isnan(value)}
        known = [
            Observation(_story(run) if is_suite else run.sample_id, place, value)
            for place, (run, value) in enumerate(values)
            if _story(run) not in unknown
        ]
        known = evenly(known) if is_suite else known
        names = (key, f"{key}_lower", f"{key}_upper")
        figures = dict(zip(names, astuple(rate(known)) if known else (nan, nan, nan), strict=True))
        return figures | ({f"{key}_stories": len(known)} if is_suite else {})

    return compute


@game_scorer(metrics=[story_rate("progress"), story_rate("victory"), unfinished()])
def progress() -> Scorer:
    """The share of achievements earned or, without any, of the game's own maximum score."""
    return measuring("adventure", "progress")


def _story(run: SampleScore) -> object:
    return (run.sample_metadata or {}).get("story_sha256")
