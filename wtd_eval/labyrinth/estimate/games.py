"""A reference player's games, with each request counted as it would be sent."""

from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from wtd_eval.core.parallel import cores, workers
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.estimate.tokens import count_tokens
from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.prompt.replies import reply_for
from wtd_eval.labyrinth.setup import Setup

PRECISION = 0.03
"""Games are played until the standard error of their mean input is this share of it, or less."""
_SEEDS = range(1_000_001, 1_005_001)
_CHECKS = range(200, len(_SEEDS), 50)
_MOST_PROCESSES = 8


@dataclass(frozen=True)
class Trial:
    player: str
    setup: Setup
    reply_tokens: int
    """A reply is sent back as input when a coin follows it."""
    exactly: bool

    def count(self, text: str) -> float:
        return count_tokens(text, self.exactly)


class Usage(NamedTuple):
    requests: float
    input_tokens: float
    cached_tokens: float
    """Input that repeats the start of an earlier request, in whole messages and log entries."""


def play(trial: Trial, seed: int) -> Usage:
    player = player_named(trial.player)
    game = Conversation.start(trial.setup, seed)
    requests, total, cached = 0, 0.0, 0.0
    # Some earlier run has sent the system message.
    previous = [("system", game.request()[0].text)]
    while not game.ending:
        parts = [(str(sent.role), part) for sent in game.request() for part in sent.parts]
        sizes = [
            trial.reply_tokens if role == "assistant" else trial.count(text) for role, text in parts
        ]
        repeated = takewhile(lambda pair: pair[0] == pair[1], zip(parts, previous, strict=False))
        requests += 1
        total += sum(sizes)
        cached += sum(sizes[: len(list(repeated))])
        previous = parts
        game.answer(Reply(text=reply_for(player(game.view), game.view)))
    return Usage(requests, total, cached)


def sample(trial: Trial) -> list[Usage]:
    """The same games every time, on any number of cores."""
    games: list[Usage] = []
    with workers(min(cores(), _MOST_PROCESSES)) as pool:
        for count, game in enumerate(pool.imap(partial(play, trial), _SEEDS, 10), 1):
            games.append(game)
            if count in _CHECKS and variation(games) / sqrt(count) <= PRECISION:
                break
    return games


def variation(games: list[Usage]) -> float:
    """The standard deviation of a game's input, as a share of the mean."""
    inputs = [game.input_tokens for game in games]
    return stdev(inputs) / fmean(inputs)
