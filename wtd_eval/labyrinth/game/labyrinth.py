"""A labyrinth as it is before the first turn, and distances through its doorways.

Inside `Maze`, a set of rooms is an int with one bit a room. The generator searches each of many
rejected draws, and this keeps that quick.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from typing import NamedTuple

from wtd_eval.labyrinth.game.grid import grid_of
from wtd_eval.labyrinth.game.rules import BASE_SIZE, MAX_SIZE
from wtd_eval.labyrinth.game.terms import Direction, Hazard, Kind, Region


class Maze(NamedTuple):
    """The rooms that have a doorway to the east, and those that have one to the south."""

    east: int
    south: int
    size: int = BASE_SIZE

    def rooms_within(
        self, start: int, avoiding: int = 0, until: int = 0, most: int = MAX_SIZE**2
    ) -> list[int]:
        """The rooms within 0, 1... `most` doorways, until none is new or one is in `until`."""
        east, south, size = self
        allowed = ~avoiding
        levels = [rooms := 1 << start]
        for _ in range(most):
            # A step east or west shifts a room's bit by 1, and a step south or north by a row.
            across = (rooms & east) << 1 | rooms >> 1 & east
            along = (rooms & south) << size | rooms >> size & south
            wider = rooms | (across | along) & allowed
            if rooms & until or wider == rooms:
                break
            levels.append(rooms := wider)
        return levels

    def exits(self) -> tuple[Mapping[Direction, int], ...]:
        east, south, size = self
        north, west = south << size, east << 1
        return tuple(
            _exits(size, it, north >> it & 1, east >> it & 1, south >> it & 1, west >> it & 1)
            for it in grid_of(size).rooms
        )


@cache
def _exits(size: int, room: int, *is_open: int) -> Mapping[Direction, int]:
    return {way: grid_of(size).neighbours[room][way] for way in compress(Direction, is_open)}


@dataclass(frozen=True)
class Labyrinth:
    maze: Maze
    regions: tuple[Region, ...]
    entrance: int
    plinth: int
    lair: int | None
    """None in a world without the thing."""
    hazards: Mapping[int, Hazard]
    creatures: Mapping[int, Kind]
    flasks: frozenset[int]
    exits: tuple[Mapping[Direction, int], ...] = field(init=False, repr=False, compare=False)
    """For each room, the room through each of its doorways: north, east, south, west."""
    _within: dict[int, list[int]] = field(init=False, repr=False, compare=False)
    """`Maze.rooms_within` for each room that has been asked about, as far as it was asked."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "exits", self.maze.exits())
        object.__setattr__(self, "_within", {})

    def within(self, start: int, doorways: int) -> int:
        """The rooms no farther than this from `start`, as bits."""
        levels = self._within.get(start, ())
        if doorways < len(levels):
            return levels[doorways]
        levels = self._within[start] = self.maze.rooms_within(start, most=doorways)
        return levels[-1]

    def distance(self, start: int, end: int) -> int:
        """The fewest doorways between two rooms. It is quickest to ask again from one `start`."""
        levels, wanted = self._within.get(start), 1 << end
        if not (levels and levels[-1] & wanted):
            levels = self._within[start] = self.maze.rooms_within(start)
        for doorways, rooms in enumerate(levels):
            if rooms & wanted:
                return doorways
        return len(self.exits)

    def bearing(self, start: int, end: int) -> tuple[Direction, ...]:
        """Every doorway that starts a shortest path from one room to another."""
        if start == end:
            return ()
        nearer = self.within(end, self.distance(end, start) - 1)
        return tuple([way for way, room in self.exits[start].items() if nearer >> room & 1])
