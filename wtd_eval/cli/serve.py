"""`wtd serve`: an agent plays over MCP."""

from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from wtd_eval.cli._options import ListsOptions, log_dir_option, task_options


@click.command(cls=ListsOptions)
@click.argument("task", default="stirring")
@task_options
@click.option("--name", required=True, help="The agent's name in the report.")
@log_dir_option
@click.option(
    "--abandon",
    is_flag=True,
    help="Do not serve, but log the game that the agent left open, as a loss.",
)
def serve(task: str, options: dict[str, Any], name: str, log_dir: Path, abandon: bool) -> None:
    """Serve a task's games to an agent, as an MCP server on standard input and output.

    Its tools are new_game, act and look. Each seed is played once, every call is saved, and each
    finished game becomes an Inspect log.
    """
    if not find_spec("mcp"):
        raise click.ClickException(
            "wtd serve needs the MCP SDK. Run `pip install mcp`, or install wtd_eval with its "
            "extra `mcp`."
        )
    from wtd_eval.games import game_with_task
    from wtd_eval.mcp_server import Games, server_of
    from wtd_eval.saves.folder import SaveFolder, player_name

    game, task = game_with_task(task)
    (setup, samples), _ = game.batch_of(task, options)
    folder = SaveFolder(
        path=log_dir,
        provider="mcp",
        name=player_name(name),
        game=game,
        task=task,
        task_args=options,
        options={"setup": setup.digest},
    )
    # Whatever is wrong is said now, to the person, and not later to the agent.
    folder.next_of(samples)
    with closing(game.start(samples[0].setup, samples[0].seed, 1)) as run:
        game.tool_play(run).rules()
    with closing(Games(folder, samples)) as games:
        if abandon:
            click.echo(f"Games that were open, and are now logged: {games.abandon()}.")
        else:
            server_of(games).run()
