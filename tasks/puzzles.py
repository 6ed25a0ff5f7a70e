"""The puzzles' tasks, with number-only replies or with reasoning.

Their options are declared in `wtd_eval.puzzles.setup`. Some are also named here, since a program
may give them by position.
"""

from collections.abc import Sequence
from typing import Any

from inspect_ai import Task, task
from inspect_ai.log import HeadlineMetric
from inspect_ai.viewer import TaskSamplesColumn

from wtd_eval.core.seeds import Seeds
from wtd_eval.scorers import solved
from wtd_eval.tasks.building import game_task, sample_list


@task
def puzzles(
    seeds: Seeds = "1-300",
    skill: str | Sequence[str] | None = None,
    level: int | Sequence[int] | None = None,
    system_role: bool = True,
    keep_going: bool = False,
    **options: Any,
) -> Task:
    """Five skills at three levels: each reply is a number only."""
    return _puzzles("puzzles", **locals())


@task
def puzzles_reasoning(
    seeds: Seeds = "1-300",
    skill: str | Sequence[str] | None = None,
    level: int | Sequence[int] | None = None,
    system_role: bool = True,
    keep_going: bool = False,
    **options: Any,
) -> Task:
    """Five skills at three levels: each reply reasons, then gives its number."""
    return _puzzles("puzzles_reasoning", **locals())


def _puzzles(name: str, options: dict[str, Any], **named: Any) -> Task:
    return game_task(
        name,
        named | options,
        "The model is shown a position from a real game in the dark labyrinth, and is asked a "
        "question whose answer is one number that can be proved from the text.",
        scorer=solved(),
        headline_metric=HeadlineMetric(scorer="solved", metric="correct"),
        viewer=sample_list("Puzzles", TaskSamplesColumn.score("solved", "correct")),
    )
