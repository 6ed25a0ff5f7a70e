"""A labyrinth as it is before the first turn, and distances through its doorways.

A room is a number from 0 to 99, in reading order. Inside `Maze`, a set of rooms is an int with
one bit a room. The generator searches each of many rejected draws, and this keeps that quick.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from typing import NamedTuple

from wtd_eval.labyrinth.game.rules import SIDE
from wtd_eval.labyrinth.game.terms import Direction, Hazard, Kind, Region

ROOMS = range(SIDE * SIDE)
OFFSETS = {
    Direction.NORTH: (-1, 0),
    Direction.EAST: (0, 1),
    Direction.SOUTH: (1, 0),
    Direction.WEST: (0, -1),
}
OPPOSITE = {
    Direction.NORTH: Direction.SOUTH,
    Direction.EAST: Direction.WEST,
    Direction.SOUTH: Direction.NORTH,
    Direction.WEST: Direction.EAST,
}
GRID = tuple(
    {
        direction: room + down * SIDE + right
        for direction, (down, right) in OFFSETS.items()
        if 0 <= room // SIDE + down < SIDE and 0 <= room % SIDE + right < SIDE
    }
    for room in ROOMS
)
"""Each room's neighbours on the grid, whether or not a doorway joins them."""

EVERYWHERE = (1 << len(ROOMS)) - 1


class Maze(NamedTuple):
    """The rooms that have a doorway to the east, and those that have one to the south."""

    east: int
    south: int

    def rooms_within(self, start: int, allowed: int = EVERYWHERE, until: int = 0) -> list[int]:
        """The allowed rooms within 0, 1, 2... doorways, until none is new or one is in `until`."""
        east, south = self
        levels = [rooms := 1 << start]
        while True:
            # A step east or west shifts a room's bit by 1, and a step south or north by a row.
            across = (rooms & east) << 1 | rooms >> 1 & east
            along = (rooms & south) << SIDE | rooms >> SIDE & south
            wider = rooms | (across | along) & allowed
            if rooms & until or wider == rooms:
                return levels
            levels.append(rooms := wider)

    def exits(self) -> tuple[Mapping[Direction, int], ...]:
        east, south = self
        north, west = south << SIDE, east << 1
        return tuple(
            _exits(room, north >> room & 1, east >> room & 1, south >> room & 1, west >> room & 1)
            for room in ROOMS
        )


@cache
def _exits(room: int, *is_open: int) -> Mapping[Direction, int]:
    return {way: GRID[room][way] for way in compress(Direction, is_open)}


@dataclass(frozen=True)
class Labyrinth:
    maze: Maze
    regions: tuple[Region, ...]
    entrance: int
    plinth: int
    lair: int
    hazards: Mapping[int, Hazard]
    creatures: Mapping[int, Kind]
    flasks: frozenset[int]
    exits: tuple[Mapping[Direction, int], ...] = field(init=False, repr=False, compare=False)
    """For each room, the room through each of its doorways: north, east, south, west."""
    _within: dict[int, list[int]] = field(init=False, repr=False, compare=False)
    """`Maze.rooms_within` for each room that has been asked about. A run needs few of them."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "exits", self.maze.exits())
        object.__setattr__(self, "_within", {})

    def distance(self, start: int, end: int) -> int:
        """The fewest doorways between two rooms. It is quickest to ask again from one `start`."""
        if start not in self._within:
            self._within[start] = self.maze.rooms_within(start)
        wanted = 1 << end
        for doorways, rooms in enumerate(self._within[start]):
            if rooms & wanted:
                return doorways
        return len(ROOMS)

    def bearing(self, start: int, end: int) -> list[Direction]:
        """Every doorway that starts a shortest path between two different rooms."""
        apart = self.distance(end, start)
        return [way for way, room in self.exits[start].items() if self.distance(end, room) < apart]
