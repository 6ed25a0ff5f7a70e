"""Reads the model-written replies in `model_replies.toml`: `uv run python benchmarks/replies.py`.

Each gives an answer, so one that is refused would cost a correction, and one that is read as
another answer would bend a score.
"""

import tomllib
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import click

from wtd_eval.labyrinth.prompt.replies import read_action, read_call, read_number


def reading(group: dict[str, Any], text: str, listed: list[str]) -> object:
    if group["kind"] == "coin":
        return read_call(text, last_line_only=False)
    if group["kind"] == "puzzle":
        return read_number(text, True, group.get("unit", ""), group.get("route", False))
    return read_action(text, listed, last_line_only=group["kind"].endswith("reasoning"))


@click.command(help=__doc__)
@click.option("--show", type=click.Choice(["tuning", "held out"]), help="List this part's misses.")
def main(show: str | None) -> None:
    file = tomllib.loads(Path(__file__).with_name("model_replies.toml").read_text("utf-8"))
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for group in file["replies"]:
        for place, text in enumerate(group["texts"]):
            part, read = "held out" if place % 2 else "tuning", reading(group, text, file["listed"])
            result = "right" if read == group["means"] else "refused" if read is None else "misread"
            for kind in (group["kind"], "all"):
                counts[part, kind][result] += 1
            if part == show and result != "right":
                click.echo(f"{result}: {text!r}")
    for (part, kind), count in sorted(counts.items()):
        click.echo(
            f"{part:10}{kind:19}{count.total():4} replies, {count['misread']} misread, "
            f"{count['refused']:2} refused ({count['refused'] / count.total():.0%})"
        )


if __name__ == "__main__":
    main()
