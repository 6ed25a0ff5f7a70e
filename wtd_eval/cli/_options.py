"""Options that several subcommands take."""

import click

from wtd_eval.core.seeds import parse_seeds
from wtd_eval.labyrinth.game.rules import DIFFICULTIES
from wtd_eval.labyrinth.players import PLAYERS

difficulty_option = click.option(
    "--difficulty",
    type=click.Choice(list(DIFFICULTIES), case_sensitive=False),
    default="stirring",
    show_default=True,
)
seeds_option = click.option(
    "--seeds",
    default="1-100",
    show_default=True,
    callback=lambda _context, _option, seeds: parse_seeds(seeds),
    help="Such as 7, 1-100 or 3,5,8.",
)
player_option = click.option(
    "--player",
    type=click.Choice(PLAYERS, case_sensitive=False),
    default="explorer",
    show_default=True,
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
