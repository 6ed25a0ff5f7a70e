"""`wtd estimate`: the bill before the run."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean
from typing import Literal

from pydantic import BaseModel
from rich.console import Console
from rich.table import Column, Table

from wtd_eval.labyrinth.estimate.games import Trial, Usage, variation

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Prices:
    """For a million tokens, in any currency."""

    input: float
    output: float
    cached: float | None = None


class Bill(BaseModel):
    requests: int
    input_tokens: int
    cached_share: float
    output_tokens: int
    cost: float | None
    cost_with_cache: float | None


class Estimate(BaseModel):
    """`--json` prints it whole, so fields are only ever added."""

    format: Literal[1] = 1
    task: str
    runs: int
    player: str
    games_sampled: int
    approximate: bool
    reply_tokens: int
    reasoning_tokens: int
    short: Bill
    """If every game were like the cheapest fifth."""
    expected: Bill
    long: Bill
    """If every game were like the dearest fifth."""
    margin: float
    """The share by which luck may move this player's input tokens, 19 times in 20."""


def estimate_bill(
    task: str,
    trial: Trial,
    games: list[Usage],
    seeds: int,
    epochs: int,
    reasoning_tokens: int,
    prices: Prices | None,
) -> Estimate:
    runs = seeds * epochs
    first_system = trial.count(trial.setup.texts.system)

    def bill(like: list[Usage]) -> Bill:
        requests, sent, cached = (fmean(column) * runs for column in zip(*like, strict=True))
        cached -= first_system
        output = requests * (trial.reply_tokens + reasoning_tokens)
        cost = with_cache = None
        if prices:
            cost = (sent * prices.input + output * prices.output) / 1e6
            if prices.cached is not None:
                with_cache = cost - cached * (prices.input - prices.cached) / 1e6
        return Bill(
            requests=round(requests),
            input_tokens=round(sent),
            cached_share=cached / sent,
            output_tokens=round(output),
            cost=cost,
            cost_with_cache=with_cache,
        )

    ranked, fifth = sorted(games, key=lambda game: game.input_tokens), len(games) // 5
    return Estimate(
        task=task,
        runs=runs,
        player=trial.player,
        games_sampled=len(games),
        approximate=not trial.exactly,
        reply_tokens=trial.reply_tokens,
        reasoning_tokens=reasoning_tokens,
        short=bill(ranked[:fifth]),
        expected=bill(games),
        long=bill(ranked[-fifth:]),
        # Epochs share a labyrinth, so only seeds are counted as evening luck out.
        margin=_Z * variation(games) * sqrt(1 / seeds + 1 / len(games)),
    )


_ROWS = {
    "requests": ("requests", "{:,}"),
    "input_tokens": ("input tokens", "{:,}"),
    "cached_share": ("  a prompt cache could cover", "{:.0%}"),
    "output_tokens": ("output tokens", "{:,}"),
    "cost": ("cost", "{:,.2f}"),
    "cost_with_cache": ("  with that cache", "{:,.2f}"),
}


def print_estimate(estimate: Estimate) -> None:
    bills = {
        "short games": estimate.short,
        "expected": estimate.expected,
        "long games": estimate.long,
    }
    columns = (Column(heading, justify="right", overflow="fold") for heading in bills)
    table = Table("", *columns, box=None, pad_edge=False)
    for key, (name, form) in _ROWS.items():
        figures = [getattr(bill, key) for bill in bills.values()]
        if None not in figures:
            table.add_row(name, *map(form.format, figures))
    counted = "approximated" if estimate.approximate else "counted by o200k_base"
    lines = [
        f"From {estimate.games_sampled:,} games of wtd/{estimate.player}, with tokens {counted}.",
        "Short and long are the bill if every game were like its cheapest or dearest fifth.",
        f"Luck may move that player's input by {estimate.margin:.0%}. A model that lives longer "
        "costs more: compare each --player.",
        f"Assumed for each reply: --reply-tokens {estimate.reply_tokens} "
        f"--reasoning-tokens {estimate.reasoning_tokens}. Set the second if the model thinks.",
    ]
    if estimate.expected.cost is None:
        lines.append("For money, give --input-price and --output-price.")
    console = Console(highlight=False)
    console.print(f"wtd_eval/{estimate.task}, runs: {estimate.runs:,}", style="bold")
    console.print(table, "")
    console.print("\n".join(lines), style="dim", soft_wrap=True)
