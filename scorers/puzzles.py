"""The puzzles' scorer. It reads only the puzzle's record, so a stored log scores the same."""

from math import nan
from statistics import fmean

from inspect_ai.scorer import Metric, SampleScore, Scorer, Value, metric

from wtd_eval.scorers.measuring import measuring
from wtd_eval.scorers.metrics import finished, rate, unfinished
from wtd_eval.scorers.naming import game_scorer


@metric(scores="unreduced")
def by_skill_and_level() -> Metric:
    """The share solved of each skill's finished puzzles, and of each level's, if there are any."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.puzzles.skills import LEVELS, Skill

        shares: dict[str, list[float]] = {skill.value: [] for skill in Skill}
        shares |= {f"level_{level}": [] for level in LEVELS}
        for run in finished(scores):
            kind = run.score.metadata or {}
            for name in (kind["skill"], f"level_{kind['level']}"):
                shares[name].append(float(run.score.as_dict()["correct"] or 0))
        return {name: fmean(values) for name, values in shares.items() if values}

    return compute


@metric(scores="unreduced")
def knew_but_missed() -> Metric:
    """Of the forced moves whose question was answered rightly, the share that was then missed."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.puzzles.verdicts import KNEW_BUT_MISSED

        tallies = [(run.score.metadata or {})[KNEW_BUT_MISSED] for run in finished(scores)]
        missed = [tally["count"] for tally in tallies if tally["chances"]]
        return {KNEW_BUT_MISSED: fmean(missed) if missed else nan}

    return compute


@game_scorer(metrics=[rate("correct"), by_skill_and_level(), knew_but_missed(), unfinished()])
def solved() -> Scorer:
    """Whether the reply gave the answer. Its explanation is the proof, in plain words."""
    return measuring("puzzles", "solved")
