"""Where the Heart and the lair can be, by counting over labyrinths that fit what has been seen.

The same few hundred imagined labyrinths serve every decision, with the known parts written over
them. Each is one bit of an array's last axis, so a search walks them all at once.
"""

from collections.abc import Iterable
from functools import cache
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.terms import Hazard, Mark, Tell
from wtd_eval.labyrinth.players.planner import weights
from wtd_eval.labyrinth.players.planner.arrays import BACK, Lattice, Odds, shares
from wtd_eval.labyrinth.players.planner.beliefs import Beliefs

Bits = NDArray[np.uint8]
"""[room, labyrinth / 8]: a set of rooms in each imagined labyrinth."""

_IMAGINED = 256
_CHANCE_RANGE = 128  # Half a byte's, so that certainty still fits in one.
_NEVER_QUITE_NONE = 1e-3


class Landmarks:
    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs, self._difficulty = beliefs, (difficulty := beliefs.view.difficulty)
        doorway_draws, self._room_draws = _draws(beliefs.lattice)
        self._doorways = _drawn(doorway_draws, beliefs.ways.doorways)
        furthest = max(*difficulty.heart_distance, *difficulty.lair_distance)
        self._depths = self._within([beliefs.home], furthest)

    def lair(self) -> Odds:
        """The chance that each room is the lair."""
        beliefs = self._beliefs
        if found := [room for room, mark in beliefs.marks.items() if mark is Mark.LAIR]:
            return beliefs.lattice.mask(found).astype(np.float32)
        counts = _count(self._ring(*self._difficulty.lair_distance)) + np.float32(_NEVER_QUITE_NONE)
        return shares(counts * ~beliefs.visited * (1 - beliefs.hazardous))

    def heart(self) -> Odds:
        """The chance that each room is the plinth's, while the Heart has yet to be found."""
        beliefs = self._beliefs
        if beliefs.plinth is not None:
            return beliefs.lattice.mask([beliefs.plinth]).astype(np.float32)
        smelt = self._fitting_copper()
        fitting = smelt & self._ring(*self._difficulty.heart_distance)
        counts = (
            _count(fitting & self._fitting_clear_route() & self._fitting_pitless_route())
            + _count(fitting) * np.float32(weights.BROKEN_RULES)
            + _count(smelt) * np.float32(_NEVER_QUITE_NONE * weights.BROKEN_RULES)
        )
        return shares(counts * ~beliefs.visited * (1 - beliefs.hazardous))

    def _fitting_copper(self) -> Bits:
        """Copper comes through a doorway if the Heart is in the room beyond, or next to it."""
        without, clues = self._beliefs.clues_to(Tell.COPPER)
        fitting = ~self._within(without, rules.HEART_RANGE - 1)[-1]
        for clue in clues:
            fitting &= self._within(clue, rules.HEART_RANGE - 1)[-1]
        return fitting

    def _fitting_clear_route(self) -> Bits:
        """The Heart is never at the end of a short route with no hazard or creature on it."""
        beliefs, detour = self._beliefs, self._difficulty.clear_detour
        least, most = self._difficulty.heart_distance
        filled = beliefs.hazardous + (1 - beliefs.hazardous) * np.float32(beliefs.creature_prior)
        clear = self._within(
            [beliefs.home], most + weights.CLEAR_ROUTE_SLACK, ~_drawn(self._room_draws, filled)
        )
        if detour is None:
            return ~clear[-1]
        too_easy = [
            self._ring(far, far) & clear[far + detour - 1] for far in range(least, most + 1)
        ]
        fitting: Bits = clear[-1] & ~np.bitwise_or.reduce(too_easy)
        return fitting

    def _fitting_pitless_route(self) -> Bits:
        """There is always a way round the pits, and not a long one."""
        longest = self._difficulty.heart_distance[1] + rules.PITLESS_DETOUR
        pits = _drawn(self._room_draws, self._beliefs.hazards[Hazard.PIT])
        return self._within([self._beliefs.home], longest, ~pits)[-1]

    def _ring(self, least: int, most: int) -> Bits:
        return self._depths[most] & ~self._depths[least - 1]

    def _within(self, start: Iterable[int], steps: int, passable: Bits | None = None) -> list[Bits]:
        """The rooms within 0, 1, 2... doorways, passing only through the passable ones."""
        lattice, doorways = self._beliefs.lattice, self._doorways
        if passable is not None:
            doorways = doorways & passable[lattice.beyond]
        levels = [np.repeat(lattice.mask(start)[:, None] * np.uint8(255), _IMAGINED // 8, axis=1)]
        for _ in range(steps):
            beside = levels[-1].take(lattice.beyond, axis=0) & doorways
            levels.append(levels[-1] | np.bitwise_or.reduce(beside))
        return levels


@cache
def _draws(lattice: Lattice) -> tuple[Bits, Bits]:
    """For each imagined labyrinth, a draw for each side of a room, and one for its contents."""
    rooms, beyond = lattice.rooms, lattice.beyond
    stream = np.frombuffer(shake_128(b"imagined").digest(5 * len(rooms) * _IMAGINED), np.uint8)
    draws = stream.reshape(5, len(rooms), _IMAGINED) // 2
    # The two sides of a doorway must agree.
    return np.where((beyond > rooms)[:, :, None], draws[:4], draws[BACK[:, None], beyond]), draws[4]


def _drawn(chance: Bits, odds: Odds) -> Bits:
    return np.packbits(chance < (odds * _CHANCE_RANGE).astype(np.uint8)[..., None], axis=-1)


def _count(rooms: Bits) -> Odds:
    counts: Odds = np.unpackbits(rooms, axis=1).sum(1, np.uint16).astype(np.float32)
    return counts
