"""The grid as arrays, and distances through doorways that may not be there.

In the planner's docstrings, a list in square brackets names an array's axes.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.labyrinth import GRID, OPPOSITE, ROOMS
from wtd_eval.labyrinth.game.terms import Direction

Odds = NDArray[np.floating[Any]]
Rooms = NDArray[np.intp]
Mask = NDArray[np.bool_]

SIDES = {direction: side for side, direction in enumerate(Direction)}
BACK = np.array([SIDES[OPPOSITE[direction]] for direction in Direction])
EVERY_ROOM = np.array(ROOMS)
BEYOND = np.array([[GRID[room].get(direction, room) for room in ROOMS] for direction in Direction])
"""[side, room]: the next room on the grid. At the grid's edge, the room itself."""
INNER = BEYOND != EVERY_ROOM
DOORWAY_CHANCE = (len(ROOMS) - 1 + rules.EXTRA_DOORWAYS) / (int(INNER.sum()) / 2)

# An unseen doorway counts as a third longer than a known one, so a length says both how far a
# route is and how much of it is guesswork.
_KNOWN, _UNSEEN, _WALL = 3, 4, 200
_ROUTE_EXISTS = np.array([1, DOORWAY_CHANCE, 0.5, 0.36, 0.25, 0.15, 0], np.float32)
"""The chance that a route exists, by the number of unseen doorways on it.

It falls more slowly than their product, since a long route has others beside it that would serve.
"""
_COLOUR = (EVERY_ROOM // rules.SIDE + EVERY_ROOM % rules.SIDE) % 2
_ODD = (_COLOUR[:, None] ^ _COLOUR).astype(np.int16)


class Ways:
    """How rooms are joined, given `doorways[side, room]`, the chance of each doorway."""

    def __init__(self, doorways: Odds) -> None:
        self.doorways = doorways
        step = np.where(doorways == 1, _KNOWN, np.where(doorways, _UNSEEN, _WALL)).astype(np.int16)
        lengths = np.full((len(ROOMS), len(ROOMS)), _WALL, np.int16)
        lengths[EVERY_ROOM, BEYOND] = step
        np.fill_diagonal(lengths, 0)
        for via in ROOMS:
            np.minimum(lengths, lengths[via, :, None] + lengths[via], out=lengths)
        self._lengths = lengths
        self._within: dict[int, Odds] = {}
        self.distance = (lengths + 1) // _KNOWN
        """[room, room]: about how many doorways apart."""
        nearer = step[:, :, None] + lengths[BEYOND] <= lengths + 1
        self.toward = shares(nearer * doorways[:, :, None]).transpose(2, 0, 1).copy()
        """[target, side, room]: the first step of a shortest route. None from the target."""
        onward = doorways[:, None] * (np.arange(len(SIDES))[:, None] != BACK)[:, :, None]
        self.onward = shares(np.where(onward.any(0), onward, doorways[:, None]))
        """[side, last step, room]: a wandering step, which turns back only from a dead end."""

    def within(self, reach: int) -> Odds:
        """[room, room]: the chance that they are at most this many doorways apart."""
        if reach not in self._within:
            # Rooms alternate like a chessboard's squares, so a distance's parity is never in doubt.
            guesswork = self._lengths - _KNOWN * (reach - (_ODD ^ reach % 2))
            self._within[reach] = _ROUTE_EXISTS.take(guesswork, mode="clip")
        return self._within[reach]


def ways_of(doorways: Odds) -> Ways:
    return _ways_of(doorways.tobytes())


@lru_cache(maxsize=32)
def _ways_of(doorways: bytes) -> Ways:
    return Ways(np.frombuffer(doorways, np.float32).reshape(BEYOND.shape))


def shares(amounts: Odds) -> Odds:
    """Scaled to add up to 1 along the first axis, where there is anything to scale."""
    scaled: Odds = amounts / np.maximum(amounts.sum(0), np.float32(1e-30))
    return scaled


def looked_up(table: Sequence[float], counts: NDArray[Any]) -> Odds:
    """The table's first and last values serve for any count beyond them."""
    return np.array(table, np.float32).take(counts, mode="clip")


def mask(rooms: Iterable[int]) -> Mask:
    """True for each of a collection of rooms."""
    chosen = np.zeros(len(ROOMS), bool)
    chosen[list(rooms)] = True
    return chosen
