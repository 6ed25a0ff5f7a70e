"""The puzzles' tasks, with number-only replies or with reasoning.

Both take the same parameters:
    seeds: The puzzles, one sample each: `7`, `1-300` or `3,5,8`.
    skill: Keep only the seeds of `map`, `reckoning`, `hazards`, `tracking` or `budgeting`.
    level: Keep only the seeds of level 1, 2 or 3.
    system_role: If false, the system message is sent as the start of the user message.
    keep_going: Ask every puzzle, even after three in a row end in the same fault.
"""

from inspect_ai import Task, task
from inspect_ai.log import HeadlineMetric
from inspect_ai.viewer import TaskSamplesColumn

from wtd_eval.core.seeds import Seeds, parse_seeds
from wtd_eval.scorers.puzzles import solved
from wtd_eval.tasks.building import game_task, sample_list, samples_of

DEFAULT_SEEDS = "1-300"

_DESCRIPTION = (
    "The model is shown a position from a real game in the dark labyrinth, and is asked a question "
    "whose answer is one number that can be proved from the text."
)


@task
def puzzles(
    seeds: Seeds = DEFAULT_SEEDS,
    skill: str | None = None,
    level: int | None = None,
    system_role: bool = True,
    keep_going: bool = False,
) -> Task:
    """Five skills at three levels: each reply is a number only."""
    return _puzzles("baseline", seeds, skill, level, system_role, keep_going)


@task
def puzzles_reasoning(
    seeds: Seeds = DEFAULT_SEEDS,
    skill: str | None = None,
    level: int | None = None,
    system_role: bool = True,
    keep_going: bool = False,
) -> Task:
    """Five skills at three levels: each reply reasons, then gives its number."""
    return _puzzles("reasoning", seeds, skill, level, system_role, keep_going)


def _puzzles(
    condition: str,
    seeds: Seeds,
    skill: object,
    level: object,
    system_role: object,
    keep_going: bool,
) -> Task:
    from wtd_eval.puzzles.setup import load_setup
    from wtd_eval.puzzles.skills import kind_of

    setup = load_setup(condition, skill, level, system_role)
    kept = setup.among(parse_seeds(seeds))
    samples = samples_of(setup, kept)
    for sample, (its_skill, its_level) in zip(samples, map(kind_of, kept), strict=True):
        sample.input = f"{its_skill.title()}, level {its_level}, seed {sample.id}"
        sample.metadata = {"skill": its_skill.value, "level": its_level, **(sample.metadata or {})}
    return game_task(
        setup,
        samples,
        scorer=solved(),
        description=f"{_DESCRIPTION} Replies: {setup.asked.name}.",
        headline_metric=HeadlineMetric(scorer="solved", metric="correct"),
        viewer=sample_list("Puzzles", TaskSamplesColumn.score("solved", "correct")),
        keep_going=keep_going,
    )
