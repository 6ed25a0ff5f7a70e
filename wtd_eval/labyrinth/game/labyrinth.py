"""A labyrinth as it is before the first turn, and distances through its doorways.

A set of rooms is an int with one bit a room, since every turn and every rejected draw of the
generator makes a search.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

from wtd_eval.labyrinth.game.grid import grid_of
from wtd_eval.labyrinth.game.rules import BASE_SIZE, MAX_SIZE
from wtd_eval.labyrinth.game.terms import Direction, Hazard, Kind, Region

_BITS = [1 << room for room in range(MAX_SIZE**2)]


def bits(rooms: Iterable[int]) -> int:
    """Of rooms that are all different."""
    return sum(map(_BITS.__getitem__, rooms))


class Maze(NamedTuple):
    """The rooms that have a doorway to the east, and those that have one to the south."""

    east: int
    south: int
    size: int = BASE_SIZE

    def rooms_within(
        self, start: int, until: int = 0, most: int = MAX_SIZE**2, avoiding: int = 0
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


_rooms_within = lru_cache(maxsize=1024)(Maze.rooms_within)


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

    def __post_init__(self) -> None:
        object.__setattr__(self, "exits", self.maze.exits())

    def within(self, start: int, doorways: int) -> int:
        """The rooms no farther than this from `start`."""
        return _rooms_within(self.maze, start, 0, doorways)[-1]

    def distance(self, start: int, *ends: int) -> int:
        """The fewest doorways from a room to the nearest of some others."""
        return len(_rooms_within(self.maze, start, bits(ends))) - 1

    def bearing(self, start: int, end: int) -> tuple[Direction, ...]:
        """Every doorway that starts a shortest path from one room to another."""
        if start == end:
            return ()
        nearer = _rooms_within(self.maze, end, 1 << start)[-2]
        return tuple([way for way, room in self.exits[start].items() if nearer >> room & 1])
