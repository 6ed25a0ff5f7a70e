"""One run, as the report needs it, read from a sample's summary and never from its transcript."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from inspect_ai.log import EvalSampleSummary
from inspect_ai.scorer import Score

from wtd_eval.adventure.record import Summary

NOT_REACHED = "never reached"

SCORES: dict[str, tuple[str, ...]] = {
    "labyrinth": ("win", "retreat", "loss", "progress"),
    "adventure": ("progress", "victory"),
}
"""The figures from 0 to 1, which get intervals. The first ranks the entrants."""
_SCORERS: dict[str, str] = {"labyrinth": "outcome", "adventure": "progress"}


@dataclass(frozen=True, slots=True)
class Run:
    seed: int
    epoch: int
    unfinished: str | None = None
    """Why, if it is. An unfinished run has nothing below."""
    ending: str = ""
    figures: Mapping[str, float] = field(default_factory=dict)
    blunders: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """Each one's count and opportunities."""
    changes: tuple[tuple[int, float], ...] = ()
    """The turns on which the run's line in the by-turn plot moves, and by how much."""
    earned_on: tuple[int | None, ...] = ()


def run_of(sample: EvalSampleSummary, game: str) -> Run:
    seed, scores = int(sample.id), sample.scores or {}
    score = scores.get(_SCORERS[game])
    if score is None:
        return Run(seed, sample.epoch, _why_unscored(sample))
    if why := (score.metadata or {}).get("unfinished"):
        return Run(seed, sample.epoch, str(why))
    if SCORES[game][0] not in _numbers(score.as_dict()):
        return Run(seed, sample.epoch, "not scored")
    if game == "labyrinth":
        return _labyrinth_run(sample, score, scores.get("diagnosis"))
    return _adventure_run(sample, score)


def begun(runs: Iterable[Run]) -> set[tuple[int, int]]:
    """The games, as (seed, epoch), that were at least started."""
    return {(run.seed, run.epoch) for run in runs if run.unfinished != NOT_REACHED}


def death(lost: float, turn: int) -> tuple[tuple[int, float], ...]:
    return ((turn, -1),) if lost else ()


def _labyrinth_run(sample: EvalSampleSummary, outcome: Score, diagnosis: Score | None) -> Run:
    ended = outcome.metadata or {}
    details = {**diagnosis.as_dict(), **(diagnosis.metadata or {})} if diagnosis else {}
    figures = _numbers({**details, **outcome.as_dict(), "turns": ended["turn"]})
    return Run(
        int(sample.id),
        sample.epoch,
        ending=str(ended["ending"]),
        figures=_checked(figures, "labyrinth") | _tokens(sample),
        blunders={
            name: (int(tally["count"]), int(tally["chances"]))
            for name, tally in details.items()
            if isinstance(tally, dict) and "chances" in tally
        },
        changes=death(figures["loss"], int(ended["turn"])),
    )


def _adventure_run(sample: EvalSampleSummary, score: Score) -> Run:
    summary = Summary.model_validate(score.metadata)
    changes, reached = [], 0.0
    for rise in summary.rises.split():
        turn, points = map(int, rise.split(":"))
        share = min(points / (summary.out_of or 1), 1)
        changes.append((turn, share - reached))
        reached = share
    figures = _numbers({**summary.model_dump(), **score.as_dict()})
    return Run(
        int(sample.id),
        sample.epoch,
        ending=str(summary.ending),
        figures=_checked(figures, "adventure") | _tokens(sample),
        changes=tuple(changes),
        earned_on=tuple(summary.earned_on),
    )


def _numbers(values: Mapping[str, Any]) -> dict[str, float]:
    """Tokens are left to `_tokens`, which also sees the calls that a solver makes on its own."""
    return {
        key: value
        for key, value in values.items()
        if isinstance(value, int | float) and isfinite(value) and not key.endswith("_tokens")
    }


def _checked(figures: dict[str, float], game: str) -> dict[str, float]:
    for name in SCORES[game]:
        if not 0 <= figures.get(name, 0) <= 1:
            raise ValueError(f"a run's {name} is {figures[name]}, outside 0 to 1")
    return figures


def _tokens(sample: EvalSampleSummary) -> dict[str, float]:
    """None at all for a person, or for a provider that reports no usage."""
    used = sample.model_usage.values()
    tokens: dict[str, float] = {
        "input_tokens": sum(
            u.input_tokens + (u.input_tokens_cache_read or 0) + (u.input_tokens_cache_write or 0)
            for u in used
        ),
        "output_tokens": sum(u.output_tokens for u in used),
        "reasoning_tokens": sum(u.reasoning_tokens or 0 for u in used),
    }
    return tokens if any(tokens.values()) else {}


def _why_unscored(sample: EvalSampleSummary) -> str:
    if sample.error:
        return "cancelled" if "Cancelled" in sample.error else "error"
    return f"{sample.limit} limit" if sample.limit else "not scored"
