import click

from wtd_eval.cli._options import json_option, player_option, seeds_option
from wtd_eval.core.inputs import BadInput
from wtd_eval.labyrinth.game.rules import DIFFICULTIES

REPLY_TOKENS = {"baseline": 1, "reasoning": 300}
_TOKENS = click.IntRange(0, 10**7)


def _price(_context: click.Context, _option: click.Parameter, price: float | None) -> float | None:
    if price is not None and not 0 <= price <= 1e9:
        raise click.BadParameter("a price is a number from 0 to 1,000,000,000.")
    return price


@click.command()
@click.argument("task", default="stirring")
@seeds_option
@click.option(
    "--epochs", type=click.IntRange(1, 10**6), default=1, help="Runs a seed.  [default: 1]"
)
@click.option("--wording", metavar="FILE", help="As in -T wording=FILE.")
@player_option
@click.option(
    "--reply-tokens",
    type=_TOKENS,
    help="The visible tokens in one reply.  [default: 1, or 300 for a reasoning task]",
)
@click.option(
    "--reasoning-tokens", type=_TOKENS, default=0, help="Hidden tokens in one reply.  [default: 0]"
)
@click.option("--input-price", type=float, callback=_price, help="For a million input tokens.")
@click.option(
    "--cached-price", type=float, callback=_price, help="For a million read from a cache."
)
@click.option("--output-price", type=float, callback=_price, help="For a million output tokens.")
@json_option
def estimate(
    task: str,
    seeds: list[int],
    epochs: int,
    wording: str | None,
    player: str,
    reply_tokens: int | None,
    reasoning_tokens: int,
    input_price: float | None,
    cached_price: float | None,
    output_price: float | None,
    as_json: bool,
) -> None:
    """Estimate the requests, tokens and money that an eval will take.

    TASK is a labyrinth task, such as stirring (the default) or hunting_reasoning. The model's
    games are taken to be as long as the player's.
    """
    from rich.console import Console

    from wtd_eval.labyrinth.estimate.bill import Prices, estimate_bill, print_estimate
    from wtd_eval.labyrinth.estimate.games import Trial, sample
    from wtd_eval.labyrinth.estimate.tokens import HOW_TO_FETCH, have_vocabulary
    from wtd_eval.labyrinth.prompt.wording import Condition
    from wtd_eval.labyrinth.setup import load_setup

    task = task.strip().lower().removeprefix("wtd_eval/")
    difficulty = task.removesuffix("_reasoning")
    if difficulty not in DIFFICULTIES:
        raise BadInput(
            f"Cannot estimate {task[:40]!r}. The tasks that can be estimated are "
            f"{', '.join(DIFFICULTIES)}, each with or without _reasoning."
        )
    prices = None
    if input_price is not None and output_price is not None:
        prices = Prices(input_price, output_price, cached_price)
    elif (input_price, cached_price, output_price) != (None, None, None):
        raise click.UsageError("For money, give both --input-price and --output-price.")
    condition = Condition.BASELINE if task == difficulty else Condition.REASONING
    setup = load_setup(difficulty, condition, wording)
    reply_tokens = REPLY_TOKENS[condition] if reply_tokens is None else reply_tokens
    trial = Trial(player, setup, reply_tokens, have_vocabulary())

    if not trial.exactly:
        click.echo(
            "The o200k_base vocabulary is not in tiktoken's cache, so tokens are approximated from "
            f"characters. To fetch it, once:\n  {HOW_TO_FETCH}",
            err=True,
        )
    if len(seeds) == 1 < seeds[0]:
        click.echo(f"That is one seed. For {seeds[0]} seeds, write --seeds 1-{seeds[0]}.", err=True)
    with Console(stderr=True).status(f"Playing a sample of games as wtd/{player}"):
        games = sample(trial)
    found = estimate_bill(task, trial, games, len(seeds), epochs, reasoning_tokens, prices)
    if as_json:
        click.echo(found.model_dump_json(indent=2))
    else:
        print_estimate(found)
