"""The labyrinth's tasks: four difficulties and the ladder, with or without reasoning.

Their options are declared in `wtd_eval.labyrinth.setup`, and `wtd estimate --help` lists them.
"""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.log import HeadlineMetric
from inspect_ai.viewer import TaskSamplesColumn

from wtd_eval.core.seeds import Seeds
from wtd_eval.scorers import diagnosis, how_the_run_ended, outcome
from wtd_eval.tasks.building import game_task, sample_list

DEFAULT_SEEDS = "1-100"


@task
def drowsing(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """The gentlest labyrinth: each reply is a number only."""
    return _labyrinth("drowsing", seeds, wording, options)


@task
def drowsing_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """The gentlest labyrinth: each reply reasons, then gives its number."""
    return _labyrinth("drowsing_reasoning", seeds, wording, options)


@task
def stirring(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """The benchmark: each reply is a number only."""
    return _labyrinth("stirring", seeds, wording, options)


@task
def stirring_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """The benchmark: each reply reasons, then gives its number."""
    return _labyrinth("stirring_reasoning", seeds, wording, options)


@task
def hunting(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """A faster hunter and no map: each reply is a number only."""
    return _labyrinth("hunting", seeds, wording, options)


@task
def hunting_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """A faster hunter and no map: each reply reasons, then gives its number."""
    return _labyrinth("hunting_reasoning", seeds, wording, options)


@task
def ravening(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any) -> Task:
    """The hardest labyrinth: each reply is a number only."""
    return _labyrinth("ravening", seeds, wording, options)


@task
def ravening_reasoning(
    seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None, **options: Any
) -> Task:
    """The hardest labyrinth: each reply reasons, then gives its number."""
    return _labyrinth("ravening_reasoning", seeds, wording, options)


@task
def ladder(seeds: Seeds = "1-15", wording: str | None = None, **options: Any) -> Task:
    """Eight worlds, from the very easy to the hard: each reply is a number only."""
    return _labyrinth("ladder", seeds, wording, options, headline="height")


@task
def ladder_reasoning(seeds: Seeds = "1-15", wording: str | None = None, **options: Any) -> Task:
    """Eight worlds, from the very easy to the hard: each reply reasons, then gives its number."""
    return _labyrinth("ladder_reasoning", seeds, wording, options, headline="height")


def _labyrinth(
    name: str, seeds: Seeds, wording: str | None, options: dict[str, Any], headline: str = "win"
) -> Task:
    return game_task(
        name,
        {"seeds": seeds, "wording": wording, **options},
        "The model must fetch the Heart from a dark labyrinth and get out, reading the signs of "
        "nearby dangers while a thing hunts it by scent.",
        scorer=[outcome(), diagnosis(), how_the_run_ended()],
        headline_metric=HeadlineMetric(scorer="outcome", metric=headline),
        viewer=sample_list(
            "Runs",
            TaskSamplesColumn.score("how_the_run_ended"),
            *(TaskSamplesColumn.score("diagnosis", key) for key in ("progress", "blunders")),
        ),
    )
