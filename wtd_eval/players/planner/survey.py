"""What the log tells of the rooms: their doorways, and the odds of each hazard and creature."""

from statistics import fmean

import numpy as np

from wtd_eval.game import rules
from wtd_eval.game.labyrinth import GRID, OFFSETS, ROOMS
from wtd_eval.game.senses import HAZARD_MARKS, HAZARD_TELLS
from wtd_eval.game.terms import Direction, Event, Hazard, Mark, Tell
from wtd_eval.game.view import Entry, Sight, View
from wtd_eval.players.planner import weights
from wtd_eval.players.planner.grid import (
    BACK,
    BEYOND,
    DOORWAY_CHANCE,
    INNER,
    SIDES,
    Odds,
    mask,
    ways_of,
)

_HAZARD_PRIORS = {kind: fmean(count) / len(ROOMS) for kind, count in rules.HAZARD_COUNTS.items()}
CREATURE_PRIOR = fmean(rules.CREATURE_COUNT) / len(ROOMS) / (1 - sum(_HAZARD_PRIORS.values()))
"""Of a room with no hazard."""
_BORDER = [room for room in ROOMS if len(GRID[room]) < len(Direction)]


class Survey:
    def __init__(self, view: View) -> None:
        sights = [view.opening, *(entry.sight or view.sight for entry in view.log)]
        self.home = _entrance(view, sights)
        self.path = [self.home]
        """The player's room at the start, and after each action."""
        for entry in view.log:
            self.path.append(_room_after(entry, self.path[-1]))
        self.here = self.path[-1]
        self.sights = list(zip(self.path, sights, strict=True))
        self.marks = {room: sight.mark for room, sight in self.sights}
        self.visited = mask(self.path)
        self.ways = ways_of(self._doorways())
        self.hazards = {kind: self._odds_of(kind) for kind in Hazard}
        """The chance that each room holds each hazard, or once did."""
        self.hazardous = np.minimum(sum(self.hazards.values(), np.float32(0)), 1)
        spent = mask(room for room, mark in self.marks.items() if mark is Mark.HARMLESS)
        self.live = {kind: odds * ~spent for kind, odds in self.hazards.items()}
        self.creatures = self._creatures() * (1 - self.hazardous)

    def _doorways(self) -> Odds:
        seen = dict(self.sights)
        rooms = list(seen)
        opens = np.zeros((len(SIDES), len(rooms)), np.float32)
        for place, sight in enumerate(seen.values()):
            for doorway in sight.doorways:
                opens[SIDES[doorway.direction], place] = 1
        doorways: Odds = (INNER * DOORWAY_CHANCE).astype(np.float32)
        doorways[BACK[:, None], BEYOND[:, rooms]] = np.where(INNER[:, rooms], opens, 0)
        doorways[:, rooms] = opens
        return doorways

    def _odds_of(self, kind: Hazard) -> Odds:
        tell, prior = HAZARD_TELLS[kind], _HAZARD_PRIORS[kind]
        found: set[int] = set()
        without: set[int] = set()
        clues = set()
        for room, sight in self.sights:
            (found if sight.mark is HAZARD_MARKS[kind] else without).add(room)
            if sight.tells is None:
                continue
            beyond = [GRID[room][doorway.direction] for doorway in sight.doorways]
            if tell not in sight.tells:
                without.update(beyond)
            else:
                clues.add(frozenset(beyond))
            for other, doorway in zip(beyond, sight.doorways, strict=True):
                if doorway.through is not None:
                    (found if tell in doorway.through else without).add(other)
        odds = np.where(mask(without), 0, prior).astype(np.float32)
        for clue in clues:
            if not clue & found and (suspects := list(clue - without)):
                # At least one of them has it, and now and then a second does.
                chance = 1 / len(suspects) + prior / 2 * (1 - 1 / len(suspects))
                odds[suspects] = np.maximum(odds[suspects], chance)
        odds[list(found)] = 1
        return odds

    def _creatures(self) -> Odds:
        odds: Odds = np.full(len(ROOMS), CREATURE_PRIOR, np.float32)
        for room, sight in self.sights:
            odds = CREATURE_PRIOR + (odds - CREATURE_PRIOR) * np.float32(weights.CREATURE_STAYS)
            odds[room] = sight.creature is not None
            if sight.tells is None:
                continue
            beyond = [GRID[room][doorway.direction] for doorway in sight.doorways]
            for other, doorway in zip(beyond, sight.doorways, strict=True):
                if doorway.through is not None or Tell.SKITTERING not in sight.tells:
                    odds[other] = Tell.SKITTERING in (doorway.through or ())
                else:
                    odds[other] = max(odds[other], 1 / len(beyond))
        odds[self.home] = 0
        return odds


def _room_after(entry: Entry, room: int) -> int:
    if entry.landing is not None:
        return entry.landing
    direction = _step(entry)
    return GRID[room][direction] if direction else room


def _step(entry: Entry) -> Direction | None:
    return entry.action.direction if Event.MOVED in entry.result.events else None


def _entrance(view: View, sights: list[Sight]) -> int:
    """With the map withheld: the place on the border that best explains the walls seen."""
    if view.chart:
        rooms = {mark: room for room, mark in view.chart.marks.items()}
        return rooms.get(Mark.ENTRANCE, rooms[Mark.YOU])
    places = [(0, 0)]
    for entry in view.log:
        down, right = OFFSETS[direction] if (direction := _step(entry)) else (0, 0)
        places.append((places[-1][0] + down, places[-1][1] + right))
    seen = dict(zip(places, sights, strict=True))
    opens = np.array(
        [
            [any(way.direction is side for way in s.doorways) for s in seen.values()]
            for side in SIDES
        ]
    )
    starts = np.array([divmod(room, rules.SIDE) for room in _BORDER])
    cells = starts[:, None] + np.array(list(seen))
    on_grid = ((cells >= 0) & (cells < rules.SIDE)).all((1, 2))
    edges = ~INNER.take(cells[..., 0] * rules.SIDE + cells[..., 1], axis=1, mode="clip")
    fits = on_grid & ~(edges & opens[:, None]).any((0, 2))
    # Between equals, the one that leaves most space on every side.
    off_centre = np.abs(cells.min(1) + cells.max(1) - (rules.SIDE - 1)).sum(1)
    return _BORDER[int(np.where(fits, 4 * edges.sum((0, 2)) - off_centre, -np.inf).argmax())]
