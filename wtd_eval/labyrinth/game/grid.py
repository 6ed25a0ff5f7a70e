"""The square of rooms that a labyrinth is carved in. Rooms are numbered from 0 in reading order."""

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


class Grid:
    """`grid_of` makes one for each size, so a grid is a cheap key for a cache."""

    def __init__(self, size: int) -> None:
        self.size, self.rooms = size, range(size * size)
        # Of each room, whether or not a doorway joins them.
        self.neighbours = [
            {
                direction: room + down * size + right
                for direction, (down, right) in OFFSETS.items()
                if 0 <= room // size + down < size and 0 <= room % size + right < size
            }
            for room in self.rooms
        ]
        self.beside = [tuple(sides.values()) for sides in self.neighbours]
        self.border = [room for room in self.rooms if len(self.beside[room]) < len(Direction)]


grid_of = cache(Grid)
