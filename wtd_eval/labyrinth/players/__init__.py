"""Reference players. Each is a pure function from a View to one of its choices."""

from collections.abc import Callable
from importlib import import_module

from wtd_eval.core.inputs import BadInput
from wtd_eval.labyrinth.game import Choice, View

Player = Callable[[View], Choice]

PLAYERS = ("random", "explorer", "planner")


def player_named(name: str) -> Player:
    wanted = name.strip().lower().removeprefix("wtd/")
    if wanted not in PLAYERS:
        raise BadInput(f"There is no player {name!r}. Choose from {', '.join(PLAYERS)}.")
    player: Player = import_module(f"{__name__}.{wanted}").choose
    return player
