"""From a seed to its labyrinth."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import count
from math import floor, inf
from random import Random
from typing import TypeVar

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.grid import Grid
from wtd_eval.labyrinth.game.labyrinth import Labyrinth, Maze, bits
from wtd_eval.labyrinth.game.rules import Difficulty, Span
from wtd_eval.labyrinth.game.terms import Hazard, Kind, Region

T = TypeVar("T")
Chance = Callable[[], float]

_KINDS = list(Kind)
_PATCHES = [region for region in Region if region is not Region.SANCTUM]


@lru_cache(maxsize=16, typed=True)  # A seed's rollouts and epochs share one.
def generate(seed: int, difficulty: Difficulty) -> Labyrinth:
    # Of Random's methods, Python promises the same sequence in every version only for random().
    chance = Random(f"labyrinth {difficulty.name} {seed}").random
    # Only the four difficulties ask for a detour, and chance soon finds one for each of them.
    for _ in range(rules.MAZES_BY_CHANCE) if difficulty.clear_detour == 0 else count():
        maze = _carve(chance, difficulty)
        entrance = _pick(chance, difficulty.grid.border)
        plinths = _rooms_at(maze, entrance, difficulty.heart_distance)
        if plinths and (
            labyrinth := _by_chance(chance, difficulty, maze, entrance, _pick(chance, plinths))
        ):
            return labyrinth
    return _by_design(chance, difficulty)


def _carve(chance: Chance, difficulty: Difficulty) -> Maze:
    """A spanning tree by depth-first search, and then some more doorways to make loops."""
    grid = difficulty.grid
    # Beside each room, those that the search has yet to reach.
    unreached, walls = list(map(list, grid.beside)), _walls(grid).copy()
    path = [room := _pick(chance, grid.rooms)]
    for _ in grid.rooms[1:]:
        for other in grid.beside[room]:
            unreached[other].remove(room)
        while not (onward := unreached[path[-1]]):
            path.pop()
        last, room = path[-1], onward[floor(chance() * len(onward))]
        del walls[(last, room) if last < room else (room, last)]
        path.append(room)
    standing = list(walls.values())
    _take(chance, standing, difficulty.extra_doorways)
    south, east = divmod(sum(_walls(grid).values()) - sum(standing), 1 << len(grid.rooms))
    return Maze(east, south, grid.size)


def _by_chance(
    chance: Chance, difficulty: Difficulty, maze: Maze, entrance: int, plinth: int
) -> Labyrinth | None:
    """The first draw of contents that makes a fair labyrinth of this maze, if any does."""
    shortest, detour = _route(maze, entrance, plinth), difficulty.clear_detour
    open_rooms = [room for room in difficulty.grid.rooms if room not in (entrance, plinth)]
    for _ in range(rules.DRAWS_PER_MAZE):
        counts = _counts(chance, difficulty)
        filled = _take(chance, free := open_rooms.copy(), sum(counts))
        clear = _route(maze, entrance, plinth, avoiding=filled)
        if not (clear == inf if detour is None else shortest + detour <= clear < inf):
            continue
        pitless = _route(maze, entrance, plinth, avoiding=filled[: counts[0]])
        if pitless > shortest + rules.PITLESS_DETOUR:
            continue
        lairs = [it for it in _rooms_at(maze, entrance, difficulty.lair_distance) if it in free]
        if lairs:
            return _furnished(chance, difficulty, maze, entrance, plinth, lairs, counts, filled)
    return None


def _by_design(chance: Chance, difficulty: Difficulty) -> Labyrinth:
    """A labyrinth that cannot fail, since a shortest route and a lair are kept clear."""
    maze, grid = _carve(chance, difficulty), difficulty.grid
    depth = max(difficulty.heart_distance[0], difficulty.lair_distance[0] + 1)
    # The corners are always among these.
    entrance = _pick(chance, [it for it in grid.border if len(maze.rooms_within(it)) > depth])
    plinth = _pick(chance, _rooms_at(maze, entrance, difficulty.heart_distance))
    lairs = [it for it in _rooms_at(maze, entrance, difficulty.lair_distance) if it != plinth]
    lair, route, exits = _pick(chance, lairs), [plinth], maze.exits()
    for nearer in reversed(maze.rooms_within(entrance, until=1 << plinth)[:-1]):
        route.append(_pick(chance, [it for it in exits[route[-1]].values() if nearer >> it & 1]))

    counts = _counts(chance, difficulty)
    free = [room for room in grid.rooms if room not in (*route, lair)]
    # Only a world without the thing may be so full that it needs the lair's room.
    filled = _take(chance, free + [lair] * (sum(counts) > len(free)), sum(counts))
    return _furnished(chance, difficulty, maze, entrance, plinth, [lair], counts, filled)


def _furnished(
    chance: Chance,
    difficulty: Difficulty,
    maze: Maze,
    entrance: int,
    plinth: int,
    lairs: list[int],
    counts: list[int],
    filled: list[int],
) -> Labyrinth:
    """`filled` holds the hazards' rooms, as many of each kind as `counts`, and the creatures'."""
    hazards = [kind for kind, number in zip(Hazard, counts, strict=False) for _ in range(number)]
    empty = sorted({*difficulty.grid.rooms} - {entrance, plinth, *filled})
    regions = _grow_regions(chance, difficulty.grid, plinth)
    lair = _pick(chance, lairs)  # Drawn even without the thing, so that the rest stays the same.
    fewest, most = difficulty.flasks
    return Labyrinth(
        maze=maze,
        regions=regions,
        entrance=entrance,
        plinth=plinth,
        lair=lair if difficulty.tier else None,
        hazards=dict(zip(filled, hazards, strict=False)),
        creatures={room: _pick(chance, _KINDS) for room in filled[len(hazards) :]},
        flasks=frozenset(_take(chance, empty, _pick(chance, range(fewest, most + 1)))),
    )


def _grow_regions(chance: Chance, grid: Grid, plinth: int) -> tuple[Region, ...]:
    starts = _take(chance, [room for room in grid.rooms if room != plinth], len(_PATCHES))
    regions = {plinth: Region.SANCTUM, **dict(zip(starts, _PATCHES, strict=True))}
    edge = [(other, regions[room]) for room in starts for other in grid.beside[room]]
    while edge:
        room, region = edge.pop(floor(chance() * len(edge)))
        if room not in regions:
            regions[room] = region
            edge += [(other, region) for other in grid.beside[room] if other not in regions]
    return tuple(regions[room] for room in grid.rooms)


@cache
def _walls(grid: Grid) -> dict[tuple[int, int], int]:
    """A bit for each wall: its room's on the east side, and one above all those on the south."""
    return {
        (room, other): 1 << (room if other == room + 1 else room + len(grid.rooms))
        for room in grid.rooms
        for other in grid.beside[room]
        if room < other
    }


def _route(maze: Maze, start: int, end: int, avoiding: Iterable[int] = ()) -> float:
    """The length of the shortest route, or infinity."""
    levels = maze.rooms_within(start, until=1 << end, avoiding=bits(avoiding))
    return len(levels) - 1 if levels[-1] >> end & 1 else inf


def _rooms_at(maze: Maze, start: int, distance: Span) -> list[int]:
    least, most = distance
    within = maze.rooms_within(start, most=most)
    rooms = within[-1] & ~within[:least][-1]
    return [room for room in range(rooms.bit_length()) if rooms >> room & 1]


def _counts(chance: Chance, of: Difficulty) -> list[int]:
    """How many there are of each hazard, pits first, and then of creatures."""
    spans = (of.pits, of.blooms, of.snares, of.portals, of.creatures)
    return [least + floor(chance() * (most - least + 1)) for least, most in spans]


def _pick(chance: Chance, options: Sequence[T]) -> T:
    return options[floor(chance() * len(options))]


def _take(chance: Chance, pool: list[T], count: int) -> list[T]:
    """Draw from the pool, which loses what is drawn."""
    return [pool.pop(floor(chance() * len(pool))) for _ in range(count)]
