"""Metrics over runs. Each sees every epoch's own score, and leaves out the unfinished runs."""

from collections.abc import Hashable, Iterable
from dataclasses import astuple
from math import nan
from statistics import fmean
from typing import Any, NamedTuple

from inspect_ai.scorer import Metric, SampleScore, Value, metric


class Scored(NamedTuple):
    """A finished run, with any correction that was made to its score."""

    seed: Hashable
    story: Hashable
    figures: dict[str, float]
    facts: dict[str, Any]
    """The metadata of its sample and its score."""


@metric(scores="unreduced")
def rate(key: str) -> Metric:
    """The mean of one 0-to-1 figure, and its Wilson 95% interval.

    Each seed weighs the same, or in a suite each story, and the interval is clustered likewise.
    A story is left out if any of its runs lacks the figure, as the rest are not a fair sample.
    """

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.core import intervals

        is_suite, runs = len(set(map(_story, scores))) > 1, _finished(scores)
        values = [(run, run.figures.get(key, nan)) for run in runs]
        unknown = {run.story for run, value in values if run.story and not 0 <= value <= 1}
        known = [
            intervals.Observation(run.story if is_suite else run.seed, place, value)
            for place, (run, value) in enumerate(values)
            if 0 <= value <= 1 and run.story not in unknown
        ]
        known = intervals.evenly(known) if is_suite else known
        interval = astuple(intervals.rate(known)) if known else (nan, nan, nan)
        figures = dict(zip((key, f"{key}_lower", f"{key}_upper"), interval, strict=True))
        return figures | ({f"{key}_stories": len(known)} if is_suite else {})

    return compute


@metric(scores="unreduced")
def height() -> Metric:
    """On the ladder, the sum of the rungs' win rates. Unknown if a rung has no finished run."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.core.intervals import Observation
        from wtd_eval.core.summed_rates import sum_of_rates

        if not (rungs := scores and (scores[0].sample_metadata or {}).get("rungs")):
            return {}
        parts: dict[int, list[Observation]] = {}
        for seed, _, figures, facts in _finished(scores):
            if 0 <= figures.get("win", -1) <= 1:
                parts.setdefault(facts["rung"], []).append(Observation(seed, 1, figures["win"]))
        found = astuple(sum_of_rates([*parts.values()])) if len(parts) == rungs else [nan] * 3
        return dict(zip(("height", "height_lower", "height_upper"), found, strict=True))

    return compute


@metric(scores="unreduced")
def story_rate(key: str) -> Metric:
    """`rate`, by the name that Inspect looks up when a score in an older log is corrected."""
    return rate(key)


@metric(scores="unreduced")
def unfinished() -> Metric:
    """How many runs stopped for a reason that was not the model's fault."""

    def compute(scores: list[SampleScore]) -> Value:
        return {"unfinished": len(scores) - len(_finished(scores))}

    return compute


@metric(scores="unreduced")
def blunder_rates() -> Metric:
    """Each blunder's count over its opportunities, in the finished runs that gave any."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.labyrinth.measures.blunders import Blunder

        runs = _finished(scores)
        return {blunder.value: _share(runs, blunder) for blunder in Blunder}

    return compute


@metric(scores="unreduced")
def by_skill_and_level() -> Metric:
    """The share solved of each skill's finished puzzles, and of each level's, if there are any."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.core.intervals import Observation, evenly
        from wtd_eval.puzzles.skills import LEVELS, Skill

        kinds: dict[str, list[Observation]] = {skill.value: [] for skill in Skill}
        kinds |= {f"level_{level}": [] for level in LEVELS}
        for seed, _, figures, facts in _finished(scores):
            if 0 <= figures.get("correct", -1) <= 1:
                for name in (facts["skill"], f"level_{facts['level']}"):
                    kinds[name].append(Observation(seed, 1, figures["correct"]))
        return {
            name: fmean(it.value for it in evenly(runs)) for name, runs in kinds.items() if runs
        }

    return compute


@metric(scores="unreduced")
def knew_but_missed() -> Metric:
    """Of the forced moves whose question was answered rightly, the share that was then missed."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.puzzles.verdicts import KNEW_BUT_MISSED

        return {KNEW_BUT_MISSED: _share(_finished(scores), KNEW_BUT_MISSED)}

    return compute


def _finished(scores: Iterable[SampleScore]) -> list[Scored]:
    from wtd_eval.core.scores import figures_of, metadata_of

    told = ((it, (it.sample_metadata or {}) | metadata_of(it.score)) for it in scores)
    return [
        Scored(facts.get("seed", it.sample_id), _story(it), figures, facts)
        for it, facts in told
        if (figures := figures_of(it.score))
    ]


def _share(runs: Iterable[Scored], key: str) -> float:
    """A tally's count over its chances. With none it is NaN, since None would drop its key."""
    tallies = [run.facts[key] for run in runs if run.facts.get(key)]
    chances = sum(tally["chances"] for tally in tallies)
    return sum(tally["count"] for tally in tallies) / chances if chances else nan


def _story(run: SampleScore) -> Hashable:
    return (run.sample_metadata or {}).get("story_sha256")
