"""Reference players with no model in between.

Each is handed `Setup.shown`, which is the View that it would read back from the messages.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from wtd_eval.core.parallel import cores, workers
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import State, View, observe, step
from wtd_eval.labyrinth.milestones import Milestones, milestones_of
from wtd_eval.labyrinth.players import Player, player_named, random
from wtd_eval.labyrinth.prompt.replies import reply_for
from wtd_eval.labyrinth.record import RunRecord
from wtd_eval.labyrinth.setup import Setup, load_setup

_RUNS_PER_BATCH = 10


def why_absent(setup: Setup, player_name: str) -> str | None:
    """Why this player is no yardstick under this setup, as a sentence. None if it is one."""
    forgets = setup.history is not None and setup.history < setup.rules.turns
    if forgets and not setup.rules.map_kept and player_named(player_name) is not random.choose:
        return (
            f"The {player_name.removeprefix('wtd/')} needs the map or the whole log to find its "
            "way home, and this run shows neither."
        )
    return None


def play_run(setup: Setup, player_name: str, seed: int, epoch: int = 1) -> RunRecord:
    """A whole run, with the record that the same player would leave as a model."""
    player, conversation = player_named(player_name), Conversation.start(setup, seed, epoch)
    while not conversation.ending:
        view = conversation.view
        conversation.answer(Reply(text=reply_for(player(view), view)))
    return conversation.record()


def play_out(player: Player, state: State, shown: Callable[[State], View] = observe) -> State:
    """The end of a run, reached on the engine alone."""
    while not state.ending:
        state = step(state, player(shown(state)))
    return state


def play_seeds(
    player: str, setup: Setup | str, games: Sequence[tuple[int, int]], jobs: int | None = None
) -> Iterator[Milestones]:
    """How each (seed, epoch) went, in order. A difficulty's name stands for its base game."""
    player_named(player)
    play = partial(_play, player, load_setup(setup) if isinstance(setup, str) else setup)
    jobs = min(jobs or cores(), len(games) // _RUNS_PER_BATCH)
    if jobs <= 1:
        yield from map(play, games)
        return
    with workers(jobs) as pool:
        yield from pool.imap(play, games, _RUNS_PER_BATCH)


def _play(player: str, setup: Setup, game: tuple[int, int]) -> Milestones:
    return milestones_of(play_out(player_named(player), setup.new_game(*game), setup.shown))
