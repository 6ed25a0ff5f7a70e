"""`wtd play`: a person plays the labyrinth."""

import getpass
import os
from contextlib import suppress
from pathlib import Path

import click

from wtd_eval.cli._options import difficulty_option, task_options
from wtd_eval.core.seeds import MAX_SEED
from wtd_eval.core.terminal import printable


@click.command()
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    metavar="SEED",
    help="[default: your game in progress, or else the first seed that you have not played]",
)
@difficulty_option
@task_options
@click.option("--name", help="The log's model is human/NAME. [default: your login name]")
@click.option(
    "--log-dir",
    type=click.Path(file_okay=False),
    help="For the log and the save. [default: $INSPECT_LOG_DIR, or logs]",
)
def play(
    seed: int | None,
    difficulty: str,
    options: dict[str, str],
    name: str | None,
    log_dir: str | None,
) -> None:
    """Play the labyrinth yourself, on the messages that a model gets.

    Every choice is saved: stop at any time, and the same command resumes. The finished run
    becomes an Inspect log, which `inspect view`, `wtd replay` and `wtd report` read.
    """
    from dotenv import find_dotenv, load_dotenv

    from wtd_eval.labyrinth.human.save_folder import SaveFolder, player_name
    from wtd_eval.labyrinth.human.saves import persons_setup
    from wtd_eval.labyrinth.human.terminal_game import TerminalGame

    load_dotenv(find_dotenv(usecwd=True))
    log_dir = log_dir or os.environ.get("INSPECT_LOG_DIR") or "logs"
    if "://" in log_dir:
        raise click.UsageError("wtd play keeps its files on this machine. Give a local --log-dir.")
    with suppress(ImportError):
        import readline  # noqa: F401  (It gives input() its line editing.)

    player = player_name(_login() if name is None else name)
    setup = persons_setup(difficulty, options)
    game = TerminalGame(SaveFolder(Path(log_dir).expanduser(), player, setup), seed)
    try:
        game.play()
    except (EOFError, KeyboardInterrupt) as stop:
        click.echo(printable(f"\nSaved in {game.save_path}. The same command resumes."))
        raise SystemExit(0 if isinstance(stop, EOFError) else 130) from None


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        raise click.UsageError("Say who is playing, with --name.") from None
