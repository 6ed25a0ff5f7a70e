"""The grid as arrays, and distances through doorways that may not be there.

In the planner's docstrings, a list in square brackets names an array's axes.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wtd_eval.labyrinth.game.grid import OFFSETS, OPPOSITE, Grid
from wtd_eval.labyrinth.game.terms import Direction
from wtd_eval.labyrinth.players.planner import weights

Odds = NDArray[np.floating[Any]]
Rooms = NDArray[np.intp]
Mask = NDArray[np.bool_]

SIDES = {direction: side for side, direction in enumerate(Direction)}
BACK = np.array([SIDES[OPPOSITE[direction]] for direction in Direction])

# An unseen doorway counts as a third longer than a known one, so a length says both how far a
# route is and how much of it is guesswork.
_KNOWN, _UNSEEN, _WALL = 3, 4, 10_000


class Lattice:
    """A world's grid, before anything is known of its walls."""

    def __init__(self, grid: Grid, extra_doorways: int) -> None:
        self.size = size = grid.size
        self.neighbours = grid.neighbours
        self.rooms = rooms = np.arange(size * size)
        self.shifts = [down * size + right for down, right in OFFSETS.values()]
        """What a step to each side adds to a room's number."""
        self.beyond = np.array(
            [[self.neighbours[room].get(side, room) for room in rooms] for side in SIDES]
        )
        """[side, room]: the next room on the grid. At the grid's edge, the room itself."""
        self.inner = self.beyond != rooms
        doorways = len(rooms) - 1 + extra_doorways
        self.doorway_chance = doorways / (int(self.inner.sum()) / 2)
        colour = (rooms // size + rooms % size) % 2
        self.odd = (colour[:, None] ^ colour).astype(np.int16)
        """[room, room]: 1 if their distance is odd. Rooms alternate like a chessboard's squares."""
        self._came_from = self.beyond[BACK] + len(rooms) * np.arange(len(SIDES))[:, None]
        self._can_come = self.inner[BACK].astype(np.float32)

    def mask(self, rooms: Iterable[int]) -> Mask:
        """True for each of a collection of rooms."""
        chosen = np.zeros(len(self.rooms), bool)
        chosen[list(rooms)] = True
        return chosen

    def full(self, chance: float) -> Odds:
        return np.full(len(self.rooms), chance, np.float32)

    def arrivals(self, leaving: Odds) -> Odds:
        """From the odds of leaving each room by each side, those of entering each by that step."""
        arriving: Odds = leaving.take(self._came_from) * self._can_come
        return arriving


class Ways:
    """How rooms are joined, given `doorways[side, room]`, the chance of each doorway."""

    def __init__(self, lattice: Lattice, doorways: Odds) -> None:
        self.lattice, self.doorways = lattice, doorways
        step = np.where(doorways == 1, _KNOWN, np.where(doorways, _UNSEEN, _WALL)).astype(np.int16)
        lengths = np.full(lattice.odd.shape, _WALL, np.int16)
        lengths[lattice.rooms, lattice.beyond] = step
        np.fill_diagonal(lengths, 0)
        for via in range(len(lengths)):
            np.minimum(lengths, lengths[via, :, None] + lengths[via], out=lengths)
        self._step, self._lengths = step, lengths
        self._within: dict[int, Odds] = {}
        self.distance = (lengths + 1) // _KNOWN
        """[room, room]: about how many doorways apart."""
        onward = doorways[:, None] * (np.arange(len(SIDES))[:, None] != BACK)[:, :, None]
        self.onward = shares(np.where(onward.any(0), onward, doorways[:, None]))
        """[side, last step, room]: a wandering step, which turns back only from a dead end."""

    @cached_property
    def toward(self) -> Odds:
        """[target, side, room]: the first step of a shortest route. None from the target."""
        nearer = self._step[:, :, None] + self._lengths[self.lattice.beyond] <= self._lengths + 1
        return shares(nearer * self.doorways[:, :, None]).transpose(2, 0, 1).copy()

    def within(self, steps: int) -> Odds:
        """[room, room]: the chance that they are at most this many doorways apart."""
        if steps not in self._within:
            unseen = self._lengths - _KNOWN * (steps - (self.lattice.odd ^ steps % 2))
            exists = (1, self.lattice.doorway_chance, *weights.ROUTE_EXISTS)
            self._within[steps] = looked_up(exists, unseen)
        return self._within[steps]


@lru_cache(maxsize=16)
def ways_of(lattice: Lattice, doorways: bytes) -> Ways:
    """Most turns find no new doorway, and then the last turn's ways serve again."""
    return Ways(lattice, np.frombuffer(doorways, np.float32).reshape(lattice.beyond.shape))


def shares(amounts: Odds) -> Odds:
    """Scaled to add up to 1 along the first axis, where there is anything to scale."""
    scaled: Odds = amounts / np.maximum(amounts.sum(0), np.float32(1e-30))
    return scaled


def looked_up(table: Sequence[float], counts: NDArray[Any]) -> Odds:
    """The table's first and last values serve for any count beyond them."""
    return np.array(table, np.float32).take(counts, mode="clip")
