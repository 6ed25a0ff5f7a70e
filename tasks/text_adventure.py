"""The task `adventure`: a parser text adventure, with only a scratchpad for memory."""

from logging import getLogger

from inspect_ai import Task, task

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.seeds import Seeds, parse_seeds
from wtd_eval.scorers.adventure import progress
from wtd_eval.tasks.building import game_task, samples_of

logger = getLogger(__name__)


@task
def adventure(
    story: str | None = None,
    turns: int = 100,
    prompt: str = "guided",
    achievements: str | None = None,
    hints: str | dict[int, str] | None = None,
    seeds: Seeds = 1,
) -> Task:
    """Play a text adventure, seeing only the game's last output and one's own last reply.

    Args:
        story: A Z-machine story file. The default is the bundled story, The Fog Bell.
        turns: The most turns that the model may take, from 1 to 5,000.
        prompt: `guided`, `free`, or a template file holding SUB_RESULT and SUB_SCRATCHPAD.
        achievements: A TOML file of names, each with the game text that earns it. The bundled
            story has its own. Without any, the game's own score is the score.
        hints: Thoughts to add to the scratchpad, by turn: a TOML file, or a mapping.
        seeds: The story's random seeds, one sample each: `7`, `1-10` or `3,5,8`.
    """
    from wtd_eval.adventure.driver import Driver
    from wtd_eval.adventure.frotz import MAX_SEED
    from wtd_eval.adventure.setup import load_setup

    setup = load_setup(story, turns, prompt, achievements, hints)
    ids = parse_seeds(seeds)
    if max(ids) > MAX_SEED:
        raise BadInput(f"Bad seeds: {max(ids)} is above Frotz's largest seed, {MAX_SEED}.")
    # A missing Frotz or a story that cannot start should be one message, before any money is spent.
    _, opening = Driver.start(setup.open_story(), setup.goals, ids[0])
    if not setup.achievements and not (opening.game_score and opening.game_score.maximum):
        logger.warning(
            f"At its start, {setup.story} states no score out of a maximum. Unless it does "
            "later, runs will not be scored. Give it a file with -T achievements=FILE."
        )
    return game_task(setup, samples_of(setup, ids), scorer=progress())
