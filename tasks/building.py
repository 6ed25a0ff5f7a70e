"""What the tasks of all games have in common."""

from typing import TYPE_CHECKING, Any

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.viewer import TaskSamplesColumn, TaskSamplesView, ViewerConfig

from wtd_eval.solvers import play
from wtd_eval.tasks.batch import batch_options

if TYPE_CHECKING:
    from wtd_eval.core.setup import Setup

VERSION = "2-A"
"""The number rises when a game, a message or a score changes; the letter, when a parameter does."""


def samples_of(setup: "Setup", seeds: list[int]) -> list[Sample]:
    """A sample carries all that its run needs, so that the solver can be swapped for another."""
    carried = setup.as_metadata()
    return [
        Sample(id=seed, input=f"{setup.label}, seed {seed}", metadata={"seed": seed, **carried})
        for seed in seeds
    ]


def game_task(
    setup: "Setup", samples: list[Sample], keep_going: object = False, **options: Any
) -> Task:
    """A task that plays these samples. `options` go to Inspect's `Task`, and name its scorers."""
    return Task(
        dataset=MemoryDataset(samples, name=setup.label),
        solver=play(),
        version=VERSION,
        metadata=setup.as_metadata(),
        **batch_options(setup, keep_going),
        **options,
    )


def sample_list(name: str, *scores: TaskSamplesColumn, multiline: bool = False) -> ViewerConfig:
    """The viewer's list of samples: the usual columns but for the target, and then these scores."""
    usual = (TaskSamplesColumn(id=it) for it in ("sampleStatus", "sampleId", "input", "answer"))
    columns = [*usual, *scores, TaskSamplesColumn(id="target", visible=False)]
    return ViewerConfig(
        task_samples_view=TaskSamplesView(name=name, columns=columns, multiline=multiline)
    )
