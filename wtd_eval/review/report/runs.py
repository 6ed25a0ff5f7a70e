"""One run, as the report needs it, read from a sample's summary and never from its transcript."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from inspect_ai.log import EvalSampleSummary
from inspect_ai.model import ModelUsage
from inspect_ai.scorer import Score

from wtd_eval.core.panels import TOKENS
from wtd_eval.core.reporting import Facts, Result
from wtd_eval.core.setup import Setup
from wtd_eval.core.spec import AnyGame

NOT_REACHED = "never reached"

SampleId = int | str


@dataclass(frozen=True, slots=True)
class Run:
    id: SampleId
    seed: SampleId
    epoch: int
    repeat: int
    """Runs with the same id and repeat are the same game. It is the epoch, where epochs differ."""
    unfinished: str | None = None
    """Why, if it is. An unfinished run has an empty result."""
    result: Result = field(default_factory=Result)
    tags: Mapping[str, str] = field(default_factory=dict)

    @property
    def game(self) -> tuple[SampleId, int]:
        return self.id, self.repeat

    def left_out(self, why: str) -> "Run":
        return replace(self, unfinished=why, result=Result())


def run_of(sample: EvalSampleSummary, game: AnyGame, setup: Setup) -> Run:
    seed = sample.metadata.get("seed", sample.id)
    tags = _tags(game, sample.metadata)
    run = Run(sample.id, seed, sample.epoch, sample.epoch, tags=tags)
    scores = [_latest(sample.scores or {}, scorer) for scorer in game.measures]
    if scores[0] is None:
        return run.left_out(_why_unscored(sample))
    said = [(score.metadata or {}, score.as_dict()) for score in scores if score]
    run = judged(run, facts_in(said), game, setup)
    if run.unfinished:
        return run
    figures = {**run.result.figures, **_usage(sample.model_usage.values())}
    return replace(run, result=replace(run.result, figures=figures))


def facts_in(scores: Iterable[tuple[Facts, Facts]]) -> Facts:
    """Merge each score's metadata and value. Any one of them can mark the run as unfinished."""
    facts: dict[str, object] = {}
    for metadata, value in scores:
        unfinished = facts.get("unfinished") or metadata.get("unfinished")
        facts |= {**metadata, **value, "unfinished": unfinished}
    return facts


def judged(run: Run, facts: Facts, game: AnyGame, setup: Setup) -> Run:
    """The run with its result, as the game reads it from the facts."""
    run = replace(run, tags={**run.tags, **_tags(game, facts)})
    if why := facts.get("unfinished"):
        return run.left_out(str(why))
    result = game.report.read(facts, setup)
    scores = {name: result.figures[name] for name in game.report.scores if name in result.figures}
    if not scores:
        return run.left_out("not scored")
    for name, score in scores.items():
        if not 0 <= score <= 1:
            raise ValueError(f"a run's {name} is {score}, outside 0 to 1")
    # Tokens come from the log's own count, which also sees the calls that an agent makes.
    dropped = {*TOKENS, *game.report.tags, "seed"}
    figures = {name: value for name, value in result.figures.items() if name not in dropped}
    return replace(run, result=replace(result, figures=figures))


def finished(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if not run.unfinished]


def begun(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if run.unfinished != NOT_REACHED]


def in_order(text: object) -> list[tuple[int, str]]:
    """A key that sorts ids and tags as people do, with 9 before 10."""
    return [
        (int(digits or -1), rest) for digits, rest in re.findall(r"(\d{1,30})|(\D+)", str(text))
    ]


def _latest(scores: Mapping[str, Score], scorer: str) -> Score | None:
    """`inspect score` can append to a log, and then numbers the scorer's name."""
    found = [score for name, score in scores.items() if re.fullmatch(rf"{scorer}-?\d*", name)]
    return found[-1] if found else None


def _tags(game: AnyGame, facts: Facts) -> dict[str, str]:
    return {tag: str(facts[tag]) for tag in game.report.tags if facts.get(tag) is not None}


def _usage(models: Iterable[ModelUsage]) -> dict[str, float]:
    """Nothing for a person, or for a provider that reports no usage."""
    used = sum(models := list(models), ModelUsage())
    cached = (used.input_tokens_cache_read or 0) + (used.input_tokens_cache_write or 0)
    figures: dict[str, float] = {
        "input_tokens": used.input_tokens + cached,
        "output_tokens": used.output_tokens,
        "reasoning_tokens": used.reasoning_tokens or 0,
    }
    if not any(figures.values()):
        return {}
    if all(model.total_cost is not None for model in models):
        figures["cost"] = used.total_cost or 0
    return figures


def _why_unscored(sample: EvalSampleSummary) -> str:
    if sample.error:
        return "cancelled" if "Cancelled" in sample.error else "error"
    return f"{sample.limit} limit" if sample.limit else "not scored"
