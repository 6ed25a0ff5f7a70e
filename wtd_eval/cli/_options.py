"""Options that several subcommands take."""

from collections.abc import Callable
from typing import TypeVar

import click

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.seeds import parse_seeds
from wtd_eval.labyrinth.game.rules import DIFFICULTIES
from wtd_eval.labyrinth.players import PLAYERS

Command = TypeVar("Command", bound=Callable[..., object])


def _named_values(_context: object, _option: object, given: tuple[str, ...]) -> dict[str, str]:
    options = {}
    for each in given:
        name, equals, value = each.partition("=")
        if not equals:
            raise BadInput(f"-T takes NAME=VALUE, as in -T map=false, not {each[:40]!r}.")
        options[name.strip().replace("-", "_")] = value
    return options


def options_named(names: str) -> Callable[[Command], Command]:
    """`-T`, as Inspect has it. `labyrinth.setup.setup_from` checks the names and the values."""
    return click.option(
        "-T",
        "options",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_named_values,
        help=f"An option of the tasks: {names}.",
    )


task_options = options_named("map, history, chat, turns, heart, system_role or wording")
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
