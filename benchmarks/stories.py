"""Plays each story's walkthrough, and tabulates what was seen of its score and its ending.

    python benchmarks/stories.py FOLDER [--no-catalogue]

FOLDER holds stories, and beside each NAME.z5 a NAME.walkthrough.txt with one command a line. A
first line like `# seed 12` sets the seed. A tab and a number after a command give the true score
at that point, from some other source, and the score that we read is then checked against it.
"""

import re
from pathlib import Path

import click

from wtd_eval.adventure.catalogue import Facts, look_up
from wtd_eval.adventure.game import Game
from wtd_eval.adventure.storyfile import load_story
from wtd_eval.adventure.suite import stories_in
from wtd_eval.core.inputs import BadInput, read_text

HEADINGS = [
    "story",
    "release",
    "commands",
    "win seen",
    "last score",
    "score right",
    "nonsense seen",
]


def read_walkthrough(story: Path) -> tuple[int, list[tuple[str, int | None]]]:
    """The seed, and each command with its true score, if the file gives one."""
    text = read_text(story.with_suffix(".walkthrough.txt"), "walkthrough")
    seed = re.match(r"\s*# *seed (\d{1,9})", text, re.IGNORECASE)
    steps = re.findall(r"(?m)^ *([^#\s].*?)(?:\t(-?\d+))?[ \t]*$", text)
    return int(seed[1]) if seed else 1, [(c.lower(), int(n) if n else None) for c, n in steps]


def row_for(file: Path, catalogue: bool) -> list[str]:
    story = load_story(file)
    facts = look_up(story).facts if catalogue else Facts()
    seed, steps = read_walkthrough(file)
    checks, played, nonsense = [], 0, False
    with Game(story, seed, facts=facts) as game:
        scene = game.begin()
        for command, truth in steps:
            if not nonsense and played < 20 and not game.wants_key:
                with Game(story, seed, game.typed, facts) as trial:
                    nonsense = "rejected" in trial.send("frobnicate").events
            scene, played = game.send(command), played + 1
            if truth is not None:
                checks.append(bool(scene.game_score) and scene.game_score.points == truth)
            if {"victory", "quit"} & {*scene.events}:
                break
    score = scene.game_score
    return [
        file.stem,
        story.release,
        str(played),
        "yes" if "victory" in scene.events else "no",
        f"{score.points} of {score.maximum}" if score and score.maximum else "-",
        f"{sum(checks)} of {len(checks)}" if checks else "-",
        "yes" if nonsense else "no",
    ]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--catalogue/--no-catalogue", default=True, help="Use what is known of each story.")
def main(folder: Path, catalogue: bool) -> None:
    click.echo(f"| {' | '.join(HEADINGS)} |\n|{'---|' * len(HEADINGS)}")
    rows = []
    for file in stories_in(folder):
        try:
            rows.append(row_for(file, catalogue))
            click.echo(f"| {' | '.join(rows[-1])} |")
        except BadInput as error:
            click.echo(error.message, err=True)
    checked = [row[5].split(" of ") for row in rows if row[5] != "-"]
    click.echo(
        f"\nWins seen: {sum(row[3] == 'yes' for row in rows)} of {len(rows)}. "
        f"Score right after every command: {sum(a == b for a, b in checked)} of {len(checked)}. "
        f"Nonsense seen to be rejected: {sum(row[6] == 'yes' for row in rows)} of {len(rows)}."
    )


if __name__ == "__main__":
    main()
