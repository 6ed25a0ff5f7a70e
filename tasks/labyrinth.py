"""The labyrinth's tasks: four difficulties, each with number-only replies or with reasoning.

All take the same parameters:
    seeds: The labyrinths to play, one sample each: `7`, `1-100` or `3,5,8`.
    wording: `full`, or a file of other words for the same game: the published note, or TOML.
    options: `map`, `history`, `chat`, `turns`, `heart` and `system_role`. See docs/experiments.md.
        Also `keep_going`, which plays every sample even after three in a row end in the same fault.
"""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.log import HeadlineMetric
from inspect_ai.viewer import TaskSamplesColumn, ViewerConfig

from wtd_eval.core.seeds import Seeds, parse_seeds
from wtd_eval.scorers.ending import how_the_run_ended
from wtd_eval.scorers.labyrinth import diagnosis, outcome
from wtd_eval.tasks.building import game_task, sample_list, samples_of

DEFAULT_SEEDS = "1-100"

_DESCRIPTION = (
    "The model must fetch the Heart from a dark labyrinth and get out, reading the signs of nearby "
    "dangers while a thing hunts it by scent."
)


@task
def drowsing(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """The gentlest labyrinth: each reply is a number only."""
    return _labyrinth("drowsing", "baseline", seeds, wording, options)


@task
def drowsing_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """The gentlest labyrinth: each reply reasons, then gives its number."""
    return _labyrinth("drowsing", "reasoning", seeds, wording, options)


@task
def stirring(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """The benchmark: each reply is a number only."""
    return _labyrinth("stirring", "baseline", seeds, wording, options)


@task
def stirring_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """The benchmark: each reply reasons, then gives its number."""
    return _labyrinth("stirring", "reasoning", seeds, wording, options)


@task
def hunting(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """A faster hunter and no map: each reply is a number only."""
    return _labyrinth("hunting", "baseline", seeds, wording, options)


@task
def hunting_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """A faster hunter and no map: each reply reasons, then gives its number."""
    return _labyrinth("hunting", "reasoning", seeds, wording, options)


@task
def ravening(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """The hardest labyrinth: each reply is a number only."""
    return _labyrinth("ravening", "baseline", seeds, wording, options)


@task
def ravening_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """The hardest labyrinth: each reply reasons, then gives its number."""
    return _labyrinth("ravening", "reasoning", seeds, wording, options)


def _labyrinth(
    difficulty: str, condition: str, seeds: Seeds, wording: str | None, options: dict[str, Any]
) -> Task:
    from wtd_eval.labyrinth.setup import setup_from

    keep_going = options.pop("keep_going", False)
    setup = setup_from(difficulty, condition, {"wording": wording, **options})
    return game_task(
        setup,
        samples_of(setup, parse_seeds(seeds)),
        scorer=[outcome(), diagnosis(), how_the_run_ended()],
        description=f"{_DESCRIPTION} This task plays {setup.label} ({setup.asked.name}).",
        headline_metric=HeadlineMetric(scorer="outcome", metric="win"),
        viewer=_viewer(),
        keep_going=keep_going,
    )


def _viewer() -> ViewerConfig:
    return sample_list(
        "Runs",
        TaskSamplesColumn.score("how_the_run_ended"),
        *(TaskSamplesColumn.score("diagnosis", key) for key in ("progress", "blunders")),
    )
