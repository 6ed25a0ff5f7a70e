"""The square of rooms that a labyrinth is carved in. Rooms are numbered from 0 in reading order."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from wtd_eval.labyrinth.game.terms import Direction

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


@dataclass(frozen=True, eq=False)
class Grid:
    """`grid_of` makes one for each size, so a grid is a cheap key for a cache."""

    size: int
    rooms: range
    neighbours: tuple[Mapping[Direction, int], ...]
    """Of each room, whether or not a doorway joins them."""
    beside: tuple[tuple[int, ...], ...]
    """The same rooms, without their directions."""
    border: tuple[int, ...]


@cache
def grid_of(size: int) -> Grid:
    rooms = range(size * size)
    neighbours = tuple(
        {
            direction: room + down * size + right
            for direction, (down, right) in OFFSETS.items()
            if 0 <= room // size + down < size and 0 <= room % size + right < size
        }
        for room in rooms
    )
    beside = tuple(tuple(sides.values()) for sides in neighbours)
    border = tuple(room for room in rooms if len(neighbours[room]) < len(Direction))
    return Grid(size, rooms, neighbours, beside, border)
