"""From a seed to its labyrinth."""

from collections.abc import Callable, Iterable
from random import Random
from typing import TypeVar

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.labyrinth import EVERYWHERE, GRID, ROOMS, Labyrinth, Maze
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.game.terms import Hazard, Kind, Region

T = TypeVar("T")
Chance = Callable[[], float]

_NEIGHBOURS = [tuple(sides.values()) for sides in GRID]
# Each wall is a bit: its room's if it is on the east side, and a hundred above that on the south.
_WALLS = {
    (room, other): 1 << (room if other == room + 1 else room + len(ROOMS))
    for room in ROOMS
    for other in _NEIGHBOURS[room]
    if room < other
}
_ALL_WALLS = sum(_WALLS.values())
_BORDER = [room for room in ROOMS if len(GRID[room]) < 4]
_BITS = [1 << room for room in ROOMS]


def generate(seed: int, difficulty: Difficulty) -> Labyrinth:
    # Of Random's methods, Python promises the same sequence in every version only for random().
    chance = Random(f"labyrinth {difficulty.name} {seed}").random
    while True:
        maze = _carve(chance)
        entrance = _pick(chance, _BORDER)
        within = maze.rooms_within(entrance)
        plinths = _rooms_at(within, *difficulty.heart_distance)
        if plinths and (
            labyrinth := _furnish(
                chance, difficulty, maze, entrance, _pick(chance, plinths), within
            )
        ):
            return labyrinth


def _carve(chance: Chance) -> Maze:
    """A spanning tree by depth-first search, and then some more doorways to make loops."""
    path = [room := int(chance() * len(ROOMS))]
    unreached = set(ROOMS) - {room}
    walls = _WALLS.copy()
    while unreached:
        if unreached.isdisjoint(_NEIGHBOURS[room]):
            path.pop()
            room = path[-1]
            continue
        onward = [other for other in _NEIGHBOURS[room] if other in unreached]
        other = onward[int(chance() * len(onward))]
        del walls[(room, other) if room < other else (other, room)]
        unreached.remove(other)
        path.append(room := other)
    standing = list(walls.values())
    _take(chance, standing, rules.EXTRA_DOORWAYS)
    south, east = divmod(_ALL_WALLS - sum(standing), 1 << len(ROOMS))
    return Maze(east, south)


def _furnish(
    chance: Chance,
    difficulty: Difficulty,
    maze: Maze,
    entrance: int,
    plinth: int,
    within: list[int],
) -> Labyrinth | None:
    """The first draw of contents that makes a fair labyrinth of this maze, if any does."""
    shortest = len(maze.rooms_within(entrance, until=_BITS[plinth])) - 1
    open_rooms = [room for room in ROOMS if room not in (entrance, plinth)]
    for _ in range(rules.DRAWS_PER_MAZE):
        counts = [_between(chance, least, most) for least, most in rules.HAZARD_COUNTS.values()]
        free = open_rooms.copy()
        # Hazards first, pits at their head, then creatures. What no rule looks at is drawn last.
        filled = _take(chance, free, sum(counts) + _between(chance, *rules.CREATURE_COUNT))
        clear = _route(maze, entrance, plinth, avoiding=filled)
        if difficulty.clear_detour is None:
            if clear is not None:
                continue
        elif clear is None or clear < shortest + difficulty.clear_detour:
            continue
        pitless = _route(maze, entrance, plinth, avoiding=filled[: counts[0]])
        if pitless is None or pitless > shortest + rules.PITLESS_DETOUR:
            continue
        lairs = [room for room in _rooms_at(within, *difficulty.lair_distance) if room in free]
        if not lairs:
            continue
        hazards = [kind for kind, count in zip(Hazard, counts, strict=True) for _ in range(count)]
        return Labyrinth(
            maze=maze,
            regions=_grow_regions(chance, plinth),
            entrance=entrance,
            plinth=plinth,
            lair=_pick(chance, lairs),
            hazards=dict(zip(filled, hazards, strict=False)),
            creatures={room: _pick(chance, list(Kind)) for room in filled[len(hazards) :]},
            flasks=frozenset(_take(chance, free, _between(chance, *rules.FLASK_COUNT))),
        )
    return None


def _grow_regions(chance: Chance, plinth: int) -> tuple[Region, ...]:
    patches = [region for region in Region if region is not Region.SANCTUM]
    starts = _take(chance, [room for room in ROOMS if room != plinth], len(patches))
    regions = {plinth: Region.SANCTUM, **dict(zip(starts, patches, strict=True))}
    edge = [(other, regions[room]) for room in starts for other in _NEIGHBOURS[room]]
    while edge:
        room, region = edge.pop(int(chance() * len(edge)))
        if room not in regions:
            regions[room] = region
            edge += [(other, region) for other in _NEIGHBOURS[room] if other not in regions]
    return tuple(regions[room] for room in ROOMS)


def _route(maze: Maze, start: int, end: int, avoiding: Iterable[int]) -> int | None:
    """The length of the shortest route, if there is one."""
    levels = maze.rooms_within(
        start, EVERYWHERE - sum(map(_BITS.__getitem__, avoiding)), _BITS[end]
    )
    return len(levels) - 1 if levels[-1] & _BITS[end] else None


def _rooms_at(within: list[int], least: int, most: int) -> list[int]:
    rooms = within[: most + 1][-1] & ~within[:least][-1]
    return [room for room in ROOMS if rooms & _BITS[room]]


def _between(chance: Chance, least: int, most: int) -> int:
    return least + int(chance() * (most - least + 1))


def _pick(chance: Chance, options: list[T]) -> T:
    return options[int(chance() * len(options))]


def _take(chance: Chance, pool: list[T], count: int) -> list[T]:
    """Draw from the pool, which loses what is drawn."""
    return [pool.pop(int(chance() * left)) for left in range(len(pool), len(pool) - count, -1)]
