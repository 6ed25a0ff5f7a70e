"""What the tasks of all games have in common."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.viewer import TaskSamplesColumn, TaskSamplesView, ViewerConfig

from wtd_eval.solvers import play
from wtd_eval.tasks.batch import batch_options

if TYPE_CHECKING:
    from wtd_eval.core.setup import GameSample

VERSION = "3-A"
"""The number rises when a game, a message or a score changes; the letter, when a parameter does."""


def game_task(name: str, given: Mapping[str, Any], description: str, **arguments: Any) -> Task:
    """The task of this name, with the options that a user has `given`.

    The `arguments` go to Inspect's `Task`, and name its scorers.
    """
    from wtd_eval.games import game_with_task

    game, name = game_with_task(name)
    (setup, games), how = game.batch_of(name, given)
    return Task(
        dataset=MemoryDataset(list(samples_of(games)), name=setup.label),
        solver=play(),
        version=VERSION,
        description=f"{description} This task plays {setup.label} ({setup.asked.name}).",
        metadata=setup.as_metadata(),
        **batch_options(setup, how),
        **arguments,
    )


def samples_of(games: Iterable["GameSample"]) -> Iterator[Sample]:
    """A sample carries all that its run needs, so that the solver can be swapped for another."""
    for setup, alike in groupby(games, lambda game: game.setup):
        carried = setup.as_metadata()
        for game in alike:
            metadata = {**game.tags, "seed": game.seed, **carried}
            yield Sample(id=game.id, input=game.title, metadata=metadata)


def sample_list(name: str, *scores: TaskSamplesColumn, multiline: bool = False) -> ViewerConfig:
    """The viewer's list of samples: the usual columns but for the target, and then these scores."""
    usual = (TaskSamplesColumn(id=it) for it in ("sampleStatus", "sampleId", "input", "answer"))
    columns = [*usual, *scores, TaskSamplesColumn(id="target", visible=False)]
    return ViewerConfig(
        task_samples_view=TaskSamplesView(name=name, columns=columns, multiline=multiline)
    )
