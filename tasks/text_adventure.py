"""The task `adventure`: parser text adventures, one story or a suite of them."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.log import HeadlineMetric
from inspect_ai.viewer import TaskSamplesColumn

from wtd_eval.core.seeds import Seeds
from wtd_eval.scorers import how_the_run_ended, progress
from wtd_eval.tasks.building import game_task, sample_list


@task
def adventure(
    story: str | list[str] | None = None,
    turns: int = 100,
    prompt: str = "guided",
    achievements: str | None = None,
    hints: str | dict[int, str] | None = None,
    seeds: Seeds = 1,
    memory: str | int = "scratchpad",
    catalogue: str | None = None,
    system_role: bool = True,
    keep_going: bool = False,
    **options: Any,
) -> Task:
    """Play a text adventure, by default seeing only its last output and one's own last reply.

    The options are declared in `wtd_eval.adventure.options`. Some are also named here, since a
    program may give them by position.
    """
    given = dict(locals())
    return game_task(
        "adventure",
        given.pop("options") | given,
        "A model plays a parser text adventure, one command a turn. Its progress is the share of "
        "the story's achievements that it earns or, without any, of the story's own score.",
        scorer=[progress(), how_the_run_ended()],
        headline_metric=HeadlineMetric(scorer="progress", metric="progress"),
        # The viewer draws a key that is named as its scorer with all the other keys, on two lines.
        viewer=sample_list(
            "Runs", *map(TaskSamplesColumn.score, ("how_the_run_ended", "progress")), multiline=True
        ),
    )
