"""`wtd replay`: a log as a page that plays its runs back."""

from pathlib import Path

import click

from wtd_eval.core.seeds import parse_seeds
from wtd_eval.core.terminal import printable


@click.command()
@click.argument("log", type=click.Path(path_type=Path))
@click.argument("other", type=click.Path(path_type=Path), required=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="replay.html",
    show_default=True,
    help="The page to write.",
)
@click.option(
    "--seed",
    "seeds",
    multiple=True,
    metavar="SEEDS",
    help="Only these runs, such as 7, 1-10 or 3,5,8.",
)
def replay(log: Path, other: Path | None, output: Path, seeds: tuple[str, ...]) -> None:
    """Write one HTML page that plays a log's runs back, turn by turn.

    LOG is an Inspect log of the labyrinth or of an adventure, or a folder, for its newest log.
    With OTHER, each seed that both logs hold is shown side by side.
    """
    from wtd_eval.review.page import check_target, write_page

    picked = parse_seeds(seeds) if seeds else None
    check_target(output)

    from wtd_eval.review.replay import replay_page
    from wtd_eval.review.replay_runs import load_reels

    paths = [log, other] if other else [log]
    reels = load_reels(paths, picked, lambda note: click.echo(printable(note), err=True))
    write_page(output, replay_page(reels))
    count = len(reels[0].runs)
    shown = f"{count} {'pair' if other else 'run'}{'' if count == 1 else 's'}"
    click.echo(printable(f"Wrote {output} ({shown}). Open it in a browser."))
