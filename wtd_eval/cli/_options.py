"""Options that several subcommands take."""

import os
from collections.abc import Container
from pathlib import Path
from typing import Any

import click
import yaml

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.options import BatchOptions, Declared
from wtd_eval.core.seeds import parse_seeds
from wtd_eval.labyrinth.game.rules import DIFFICULTIES
from wtd_eval.labyrinth.players import PLAYERS


def _named_values(_context: object, _option: object, given: tuple[str, ...]) -> dict[str, Any]:
    """As Inspect reads `-T`: the value is YAML, and a text with commas is a list."""
    options = {}
    for each in given:
        name, equals, typed = each.partition("=")
        if not equals:
            raise BadInput(f"-T takes NAME=VALUE, as in -T map=false, not {each[:40]!r}.")
        try:
            value = yaml.safe_load(typed)
        except (yaml.YAMLError, ValueError, RecursionError):
            raise BadInput(f"The value in -T {each[:40]!r} is not valid YAML.") from None
        listed = isinstance(value, str) and "," in value
        options[name.strip().replace("-", "_")] = value.split(",") if listed else value
    return options


class ListsOptions(click.Command):
    """A subcommand whose help ends with what `-T` takes in each game."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from wtd_eval.games import GAMES

        listed: set[tuple[str, str]] = set()
        kinds: list[tuple[str, type[Declared], Container[str]]] = [
            (game.name, game.options, next(iter(game.tasks.values()))) for game in GAMES
        ]
        kinds.append(("any batch, beside seeds", BatchOptions, ()))
        for title, options, settled in kinds:
            rows = [
                (name, f"{field.description} It takes {options.takes(name)}.")
                for name, field in options.model_fields.items()
                if name not in settled
            ]
            with formatter.section(f"{'More ' * bool(listed)}-T options, for {title}"):
                formatter.write_dl([row for row in rows if row not in listed])
            listed.update(rows)


def _log_dir(_context: object, _option: object, given: str | None) -> Path:
    from dotenv import find_dotenv, load_dotenv

    load_dotenv(find_dotenv(usecwd=True))
    folder = given or os.environ.get("INSPECT_LOG_DIR") or "logs"
    if "://" in folder:
        raise click.UsageError("Saves are kept on this machine. Give a local --log-dir.")
    return Path(folder).expanduser()


log_dir_option = click.option(
    "--log-dir",
    type=click.Path(file_okay=False),
    callback=_log_dir,
    help="For the logs and the saves. [default: $INSPECT_LOG_DIR, or logs]",
)
task_options = click.option(
    "-T",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_named_values,
    help="An option of the task, as in an eval. `wtd estimate --help` lists them.",
)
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
