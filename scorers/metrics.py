"""Metrics over runs. Each sees every epoch's own score, so that each run counts once."""

from collections.abc import Mapping
from math import nan
from statistics import fmean
from typing import cast

from inspect_ai.scorer import Metric, SampleScore, Score, Value, ci_wilson, metric
from inspect_ai.scorer import MetricProtocol as Compute

NEVER_PLAYED = "no run was played (a solver of your own goes inside wtd_eval.solvers.play)"


@metric(scores="unreduced")
def rate(key: str) -> Metric:
    """The mean over finished runs of one 0-to-1 figure, and its Wilson 95% interval.

    The interval is clustered by sample when there are epochs.
    """

    def compute(scores: list[SampleScore]) -> Value:
        runs = [
            SampleScore(
                score=Score(value=run.score.as_dict()[key] or 0),
                sample_metadata={"id": run.sample_id},
            )
            for run in finished(scores)
        ]
        if not runs:
            return dict.fromkeys((key, f"{key}_lower", f"{key}_upper"), nan)
        clustered = 1 < len({run.sample_id for run in finished(scores)}) < len(runs)
        wilson = cast(Compute, ci_wilson(cluster="id" if clustered else None))
        bounds = cast(Mapping[str, float], wilson(runs))
        return {
            key: fmean(run.score.as_float() for run in runs),
            f"{key}_lower": bounds["lower"],
            f"{key}_upper": bounds["upper"],
        }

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
