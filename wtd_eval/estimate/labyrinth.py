"""A reference player's games, with each request counted as it would be sent."""

from functools import partial
from itertools import takewhile
from math import sqrt
from typing import NamedTuple

from wtd_eval.core.parallel import cores, workers
from wtd_eval.core.reply import Reply
from wtd_eval.estimate.usage import MOST_PROCESSES, Sample, Sizes, Usage, variation
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.prompt.replies import reply_for
from wtd_eval.labyrinth.self_play import why_absent
from wtd_eval.labyrinth.setup import Setup

PRECISION = 0.03
"""Games are played until the standard error of their mean input is this share of it, or less."""
_SEEDS = range(1_000_001, 1_005_001)
_CHECKS = range(200, len(_SEEDS), 50)


class Game(NamedTuple):
    usage: Usage
    first_request: float
    largest_request: float
    growing_turns: int
    """The turns that it played after the first, while the request was still growing."""


def sample(setup: Setup, player: str, sizes: Sizes) -> Sample:
    games = play_enough(setup, player, sizes)
    aided = ", who was shown the whole log" if why_absent(setup, player) else ""
    return Sample(
        seeds=[game.usage for game in games],
        largest_request=largest_request(setup, games),
        first_uncached=sizes.count(setup.texts.system),
        basis=f"From {len(games):,} games of wtd/{player}{aided}",
        player=player,
        rate="win rates",
    )


def play_enough(setup: Setup, player: str, sizes: Sizes) -> list[Game]:
    """The same games every time, on any number of cores."""
    games: list[Game] = []
    with workers(min(cores(), MOST_PROCESSES)) as pool:
        for count, game in enumerate(pool.imap(partial(play, setup, player, sizes), _SEEDS, 10), 1):
            games.append(game)
            if count in _CHECKS and standard_error(games) <= PRECISION:
                break
    return games


def standard_error(games: list[Game]) -> float:
    return variation([game.usage for game in games]) / sqrt(len(games))


def play(setup: Setup, player: str, sizes: Sizes, seed: int) -> Game:
    choose, run = player_named(player), Conversation.start(setup, seed)
    # A player that would be lost without the log still shows how long a game can be.
    seen_as = setup.model_copy(update={"history": None}) if why_absent(setup, player) else setup
    requests: list[float] = []
    cached, turn = 0.0, 1
    opening = run.request()[0]
    previous = [(opening.role, opening.parts[0])]  # Some earlier run has sent the system message.
    while not run.ending:
        parts = [(sent.role, part) for sent in run.request() for part in sent.parts]
        tokens = [
            sizes.reply_tokens if role == "assistant" else sizes.count(text) for role, text in parts
        ]
        repeated = takewhile(lambda pair: pair[0] == pair[1], zip(parts, previous, strict=False))
        requests.append(sum(tokens))
        cached += sum(tokens[: len(list(repeated))])
        previous, turn = parts, run.turn
        view = run.view if seen_as is setup else seen_as.shown(run.state)
        run.answer(Reply(text=reply_for(choose(view), view)))
    usage = Usage(len(requests), sum(requests), cached)
    return Game(usage, requests[0], max(requests), min(turn - 1, _growing_turns(setup)))


def largest_request(setup: Setup, games: list[Game]) -> float:
    """A model may outlive the player, so each game is carried on to the limit at the mean rate."""
    grown = sum(game.largest_request - game.first_request for game in games)
    rate = grown / max(sum(game.growing_turns for game in games), 1)
    most = _growing_turns(setup)
    return max(game.largest_request + rate * (most - game.growing_turns) for game in games)


def _growing_turns(setup: Setup) -> int:
    turns = setup.rules.turns - 1
    return turns if setup.history is None else min(turns, setup.history)
