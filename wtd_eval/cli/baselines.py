import click

from wtd_eval.cli._options import (
    difficulty_option,
    json_option,
    player_option,
    seeds_option,
    task_options,
)


@click.command()
@player_option
@difficulty_option
@seeds_option
@task_options
@click.option("--jobs", type=click.IntRange(min=1), help="Processes to use.  [default: every core]")
@json_option
def baselines(
    player: str,
    difficulty: str,
    seeds: list[int],
    options: dict[str, str],
    jobs: int | None,
    as_json: bool,
) -> None:
    """Play a reference player on the engine itself, with no model."""
    from wtd_eval.labyrinth.baseline_table import print_baseline
    from wtd_eval.labyrinth.spec import LABYRINTH

    setup = LABYRINTH.setup_of(difficulty, options)
    print_baseline(player, setup, seeds, jobs, as_json)
