"""Reference players on the engine itself, with no messages in between, on every core."""

from collections.abc import Iterator, Sequence
from functools import partial

from wtd_eval.core.parallel import cores, workers
from wtd_eval.labyrinth.game import State, new_game, observe, step
from wtd_eval.labyrinth.players import Player, player_named
from wtd_eval.labyrinth.reach import Reach, reach_of

_RUNS_PER_BATCH = 10


def play_out(player: Player, state: State) -> State:
    while not state.ending:
        state = step(state, player(observe(state)))
    return state


def play_seeds(
    player: str, difficulty: str, games: Sequence[tuple[int, int]], jobs: int | None = None
) -> Iterator[Reach]:
    """How each (seed, epoch) went, in the order given."""
    player_named(player)
    play = partial(_play, player, difficulty)
    jobs = min(jobs or cores(), len(games) // _RUNS_PER_BATCH)
    if jobs <= 1:
        yield from map(play, games)
        return
    with workers(jobs) as pool:
        yield from pool.imap(play, games, _RUNS_PER_BATCH)


def _play(player: str, difficulty: str, game: tuple[int, int]) -> Reach:
    seed, epoch = game
    return reach_of(play_out(player_named(player), new_game(seed, difficulty, epoch)))
