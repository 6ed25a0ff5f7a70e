"""Rooms as a player names them: by their row and column."""

from wtd_eval.labyrinth.game.grid import OFFSETS
from wtd_eval.labyrinth.game.terms import Direction

Room = tuple[int, int]
"""A row and a column, as the map numbers them. With no map, the entrance is (0, 0)."""


def room_at(number: int, size: int) -> Room:
    """The room that the engine knows by this number."""
    return number // size + 1, number % size + 1


def beyond(room: Room, direction: Direction) -> Room:
    down, right = OFFSETS[direction]
    return room[0] + down, room[1] + right


def direction_to(room: Room, neighbour: Room) -> Direction:
    return next(direction for direction in Direction if beyond(room, direction) == neighbour)


def across_the_grid(room: Room, other: Room) -> int:
    """The moves between two rooms if there were no walls."""
    return abs(room[0] - other[0]) + abs(room[1] - other[1])
