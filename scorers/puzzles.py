"""The puzzles' scorer. It reads only the puzzle's record, so a stored log scores the same."""

from statistics import fmean

from inspect_ai.scorer import Metric, SampleScore, Scorer, Value, metric

from wtd_eval.scorers.measuring import measuring
from wtd_eval.scorers.metrics import finished, rate, share, unfinished
from wtd_eval.scorers.naming import game_scorer


@metric(scores="unreduced")
def by_skill_and_level() -> Metric:
    """The share solved of each skill's finished puzzles, and of each level's, if there are any."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.core.intervals import Observation, evenly
        from wtd_eval.puzzles.skills import LEVELS, Skill

        kinds: dict[str, list[Observation]] = {skill.value: [] for skill in Skill}
        kinds |= {f"level_{level}": [] for level in LEVELS}
        for seed, _, figures, facts in finished(scores):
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

        return {KNEW_BUT_MISSED: share(finished(scores), KNEW_BUT_MISSED)}

    return compute


@game_scorer(metrics=[rate("correct"), by_skill_and_level(), knew_but_missed(), unfinished()])
def solved() -> Scorer:
    """Whether the reply gave the answer. Its explanation is the proof, in plain words."""
    return measuring("puzzles", "solved")
