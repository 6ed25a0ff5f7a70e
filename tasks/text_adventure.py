"""The task `adventure`: parser text adventures, one story or a suite of them."""

from inspect_ai import Task, task
from inspect_ai.log import HeadlineMetric
from inspect_ai.viewer import TaskSamplesColumn

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.seeds import Seeds, parse_seeds
from wtd_eval.scorers.adventure import progress
from wtd_eval.scorers.ending import how_the_run_ended
from wtd_eval.tasks.building import game_task, sample_list, samples_of

_DESCRIPTION = (
    "A model plays a parser text adventure, one command a turn. Its progress is the share of the "
    "story's achievements that it earns or, without any, of the story's own maximum score."
)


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
) -> Task:
    """Play a text adventure, by default seeing only its last output and one's own last reply.

    Args:
        story: A Z-machine story file, or a folder or list of them. The default is the bundled
            story, The Fog Bell.
        turns: The most turns that the model may take, from 1 to 5,000.
        prompt: `guided`, `free`, or a template file holding SUB_RESULT and SUB_SCRATCHPAD.
        achievements: A TOML file of names, each with the game text that earns it. The default is
            a file beside the story. Without any, the game's own score is the score.
        hints: Thoughts to add to the scratchpad, by turn: a TOML file, or a mapping.
        seeds: The story's random seeds, one sample each: `7`, `1-10` or `3,5,8`.
        memory: What the model is shown of the past: `scratchpad`, `transcript`, or a number of
            turns.
        catalogue: A TOML file of facts about stories, such as their winning words.
        system_role: Taken so that one command line suits every task. An adventure never sends a
            system message, so it changes nothing.
        keep_going: Play every sample, even after three in a row have ended in the same fault.
    """
    from wtd_eval.adventure.frotz import MAX_SEED
    from wtd_eval.adventure.suite import load_stories

    if system_role not in (True, False):
        raise BadInput(f"Bad system_role: {str(system_role)[:40]!r} is not true or false.")
    ids = parse_seeds(seeds)
    if max(ids) > MAX_SEED:
        raise BadInput(f"Bad seeds: {max(ids)} is above Frotz's largest seed, {MAX_SEED}.")
    whole, each = load_stories(story, turns, prompt, achievements, hints, memory, catalogue, ids[0])
    samples = [
        sample.model_copy(update={"id": f"{name}:{sample.id}"}) if name else sample
        for name, setup in each.items()
        for sample in samples_of(setup, ids)
    ]
    return game_task(
        whole,
        samples,
        scorer=[progress(), how_the_run_ended()],
        description=f"{_DESCRIPTION} This task plays {whole.label} ({whole.asked.name}).",
        headline_metric=HeadlineMetric(scorer="progress", metric="progress"),
        # The viewer draws a key that is named as its scorer with all the other keys, on two lines.
        viewer=sample_list(
            "Runs", *map(TaskSamplesColumn.score, ("how_the_run_ended", "progress")), multiline=True
        ),
        keep_going=keep_going,
    )
