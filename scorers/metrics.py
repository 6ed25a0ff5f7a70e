"""Metrics over runs. Each sees every epoch's own score, so that each run counts once."""

from dataclasses import astuple
from math import isnan, nan

from inspect_ai.scorer import Metric, SampleScore, Value, metric


@metric(scores="unreduced")
def rate(key: str) -> Metric:
    """The mean over finished runs of one 0-to-1 figure, and its Wilson 95% interval.

    The interval is clustered by seed when there are epochs. A figure that is NaN is unknown, and is
    left out.
    """

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.core import intervals

        names = (key, f"{key}_lower", f"{key}_upper")
        values = ((run.sample_id, float(run.score.as_dict()[key] or 0)) for run in finished(scores))
        runs = [
            intervals.Observation(seed, place, value)
            for place, (seed, value) in enumerate(values)
            if not isnan(value)
        ]
        figures = astuple(intervals.rate(runs)) if runs else (nan, nan, nan)
        return dict(zip(names, figures, strict=True))

    return compute


@metric(scores="unreduced")
def unfinished() -> Metric:
    """How many runs stopped for a reason that was not the model's fault."""

    def compute(scores: list[SampleScore]) -> Value:
        return {"unfinished": len(scores) - len(finished(scores))}

    return compute


def finished(scores: list[SampleScore]) -> list[SampleScore]:
    """An unfinished run's score gives the reason in `metadata["unfinished"]`."""
    return [run for run in scores if not (run.score.metadata or {}).get("unfinished")]
