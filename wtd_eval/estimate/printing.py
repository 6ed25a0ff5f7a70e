"""An estimate as a person reads it: what decides the plan first, then the bill, then its basis."""

from collections.abc import Iterator
from math import ceil

from rich.console import Console
from rich.table import Column, Table

from wtd_eval.core.terminal import printable
from wtd_eval.estimate.bill import Estimate
from wtd_eval.estimate.sample import SampledRuns

_ROWS = {
    "requests": ("requests", "{:,}"),
    "input_tokens": ("input tokens", "{:,}"),
    "cached_share": ("  a prompt cache could cover", "{:.0%}"),
    "output_tokens": ("output tokens", "{:,}"),
    "cost": ("cost", "{:,.2f}"),
    "cost_with_cache": ("  with that cache", "{:,.2f}"),
    "seeds_in_budget": ("seeds within the budget", "{:,}"),
    "seeds_in_budget_with_cache": ("  with that cache", "{:,}"),
}


def print_estimate(estimate: Estimate, sample: SampledRuns, label: str) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    title = f"wtd_eval/{estimate.task} ({label})"
    console.print(printable(f"{title}, runs: {estimate.runs:,}"), style="bold", soft_wrap=True)
    console.print("\n".join(_conclusions(estimate, sample)), end="\n\n", soft_wrap=True)
    console.print(_table(estimate), "")
    console.print("\n".join(_notes(estimate, sample)), style="dim", soft_wrap=True)


def _conclusions(estimate: Estimate, sample: SampledRuns) -> Iterator[str]:
    yield (
        f"The largest request is about {_rounded_up(estimate.largest_request)} tokens. With its "
        f"reply, it needs a context of {_rounded_up(estimate.context_needed)}."
    )
    seeds = f"{estimate.seeds:,} seed{'s' if estimate.seeds > 1 else ''}"
    if estimate.budget is not None:
        yield f"A budget of {estimate.budget:,.2f} buys {seeds} for one model."
    if gap := estimate.detectable_gap:
        points = f"{gap * 100:.1f}" if gap < 0.1 else ceil(round(gap * 100, 1))
        yield f"On {seeds}, a gap of {points} points in two models' {sample.rate} can be detected."
    elif sample.rate:
        yield f"On {seeds}, no gap in two models' {sample.rate} can be detected."


def _rounded_up(tokens: int) -> str:
    return f"{ceil(tokens / 100) * 100:,}"


def _table(estimate: Estimate) -> Table:
    bills = {"expected": estimate.expected}
    if estimate.player:
        bills = {"short games": estimate.short, **bills, "long games": estimate.long}
    columns = (Column(heading, justify="right", overflow="fold") for heading in bills)
    table = Table("", *columns, box=None, pad_edge=False)
    for key, (name, form) in _ROWS.items():
        figures = [getattr(bill, key) for bill in bills.values()]
        if None not in figures:
            table.add_row(name, *map(form.format, figures))
    return table


def _notes(estimate: Estimate, sample: SampledRuns) -> Iterator[str]:
    counted = "approximated" if estimate.approximate else "counted by o200k_base"
    yield f"{sample.basis}, with tokens {counted}."
    if estimate.player:
        yield "Short and long are the bill if every game were like its cheapest or dearest fifth."
        yield (
            f"Luck may move that player's input by {estimate.margin:.0%}. A model that lives "
            "longer costs more: compare each --player."
        )
    yield (
        f"Assumed for each reply: --reply-tokens {estimate.reply_tokens} --reasoning-tokens "
        f"{estimate.reasoning_tokens}. Set the second if the model thinks."
    )
    if estimate.expected.cost is None:
        yield "For money, give --input-price and --output-price."
