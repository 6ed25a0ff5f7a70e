"""The labyrinth's tasks: four difficulties, each with number-only replies or with reasoning.

All take the same parameters:
    seeds: The labyrinths to play, one sample each: `7`, `1-100` or `3,5,8`.
    wording: A file of other words for the same game: the published note, or TOML.
"""

from inspect_ai import Task, task
from inspect_ai.viewer import TaskSamplesColumn, TaskSamplesView, ViewerConfig

from wtd_eval.core.seeds import Seeds, parse_seeds
from wtd_eval.scorers.labyrinth import diagnosis, outcome
from wtd_eval.tasks.building import game_task, samples_of

DEFAULT_SEEDS = "1-100"


@task
def drowsing(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """The gentlest labyrinth: each reply is a number only."""
    return _labyrinth("drowsing", "baseline", seeds, wording)


@task
def drowsing_reasoning(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """The gentlest labyrinth: each reply reasons, then gives its number."""
    return _labyrinth("drowsing", "reasoning", seeds, wording)


@task
def stirring(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """The benchmark: each reply is a number only."""
    return _labyrinth("stirring", "baseline", seeds, wording)


@task
def stirring_reasoning(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """The benchmark: each reply reasons, then gives its number."""
    return _labyrinth("stirring", "reasoning", seeds, wording)


@task
def hunting(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """A faster hunter and no map: each reply is a number only."""
    return _labyrinth("hunting", "baseline", seeds, wording)


@task
def hunting_reasoning(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """A faster hunter and no map: each reply reasons, then gives its number."""
    return _labyrinth("hunting", "reasoning", seeds, wording)


@task
def ravening(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """The hardest labyrinth: each reply is a number only."""
    return _labyrinth("ravening", "baseline", seeds, wording)


@task
def ravening_reasoning(seeds: Seeds = DEFAULT_SEEDS, wording: str | None = None) -> Task:
    """The hardest labyrinth: each reply reasons, then gives its number."""
    return _labyrinth("ravening", "reasoning", seeds, wording)


def _labyrinth(difficulty: str, condition: str, seeds: Seeds, wording: str | None) -> Task:
    from wtd_eval.labyrinth.prompt.wording import Condition
    from wtd_eval.labyrinth.setup import load_setup

    setup = load_setup(difficulty, Condition(condition), None if wording is None else str(wording))
    samples = samples_of(setup, parse_seeds(seeds))
    return game_task(setup, samples, scorer=[outcome(), diagnosis()], viewer=_viewer())


def _viewer() -> ViewerConfig:
    columns = [
        *(
            TaskSamplesColumn(id=column)
            for column in ("sampleStatus", "sampleId", "input", "answer")
        ),
        *(TaskSamplesColumn.score("outcome", key) for key in ("win", "retreat", "loss")),
        *(TaskSamplesColumn.score("diagnosis", key) for key in ("progress", "blunders")),
        TaskSamplesColumn(id="target", visible=False),
    ]
    return ViewerConfig(
        task_samples_view=TaskSamplesView(name="Runs", columns=columns, multiline=False)
    )
