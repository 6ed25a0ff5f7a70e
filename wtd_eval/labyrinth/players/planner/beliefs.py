"""The known map laid on the grid, with the odds of each doorway, hazard, creature and roll."""

from collections.abc import Mapping
from functools import cache
from math import fsum
from statistics import fmean

import numpy as np

from wtd_eval.labyrinth.game.dice import rolled
from wtd_eval.labyrinth.game.rules import RULES
from wtd_eval.labyrinth.game.senses import HAZARD_MARKS, HAZARD_TELLS
from wtd_eval.labyrinth.game.terms import Band, Hazard, Mark, Tell, Verb
from wtd_eval.labyrinth.game.view import View
from wtd_eval.labyrinth.knowledge.known_map import MARKED, KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room
from wtd_eval.labyrinth.players.planner import weights
from wtd_eval.labyrinth.players.planner.arrays import BACK, SIDES, Lattice, Mask, Odds, ways_of

_lattice_of = cache(Lattice)


class Beliefs:
    """Rooms are numbered as the engine numbers them, and each array has an entry for each."""

    def __init__(self, view: View) -> None:
        self._known = known = KnownMap(view)
        self.view = view = known.view
        difficulty = view.difficulty
        self.lattice = lattice = _lattice_of(difficulty.grid, difficulty.extra_doorways)
        self._origin = -lattice.size - 1 if view.chart else _likeliest_entrance(known, lattice)
        number = self._number
        self.home, self.here = number(known.home), number(known.here)
        self.plinth = None if known.plinth is None else number(known.plinth)
        """Where the Heart is, if the map gives that away."""
        self.sights = [(number(room), sight) for room, sight in known.trail]
        # The map still shows what a look found, when a cut log does not.
        charted = view.chart.marks if view.chart and not view.log_is_whole else {}
        self.marks = {room: charted[room] for room in charted if charted[room] != Mark.UNENTERED}
        """What is fixed in each room that the player knows."""
        self.marks |= {number(room): mark for room, mark in known.marks.items()}
        if self.plinth is not None:
            self.marks[self.plinth] = Mark.PLINTH
        self.visited = lattice.mask(map(number, known.exits))
        self.ways = ways_of(lattice, self._doorways().tobytes())
        rooms = len(lattice.rooms)
        priors = {kind: fmean(count) / rooms for kind, count in difficulty.hazard_counts.items()}
        self.creature_prior = fmean(difficulty.creatures) / rooms / (1 - fsum(priors.values()))
        """The chance that a room with no hazard has a creature."""
        self.hazards = {kind: self._odds_of(kind, prior) for kind, prior in priors.items()}
        """The chance that each room holds each hazard, or once did."""
        self.hazardous = np.minimum(sum(self.hazards.values(), np.float32(0)), 1)
        spent = lattice.mask(room for room, mark in self.marks.items() if mark is Mark.HARMLESS)
        self.live = {kind: odds * ~spent for kind, odds in self.hazards.items()}
        self.creatures = self._creatures() * (1 - self.hazardous)
        self.stuck = self.failure_chance(RULES[Verb.SNEAK].dc)
        """The chance that a creature keeps the player for one more turn."""

    def failure_chance(self, dc: int | None) -> float:
        """Of a roll on which the coin is offered, if any Fortune would be spent."""
        odds = band_odds(self.view.difficulty.bonus, self.view.oil, dc)
        failure = odds.get(Band.CRITICAL_FAILURE, 0) + odds[Band.FAILURE]
        return failure / 2 if self.view.fortune else failure

    def clues_to(self, tell: Tell) -> tuple[set[int], list[set[int]]]:
        without, clues = self._known.clues_to(tell)
        return {*map(self._number, without)}, [{*map(self._number, clue)} for clue in clues]

    def _number(self, room: Room) -> int:
        return self._origin + room[0] * self.lattice.size + room[1]

    def _doorways(self) -> Odds:
        lattice, opens = self.lattice, _opens(self._known)
        rooms = [*map(self._number, self._known.exits)]
        doorways: Odds = (lattice.inner * lattice.doorway_chance).astype(np.float32)
        doorways[BACK[:, None], lattice.beyond[:, rooms]] = lattice.inner[:, rooms] & opens
        doorways[:, rooms] = opens
        return doorways

    def _odds_of(self, kind: Hazard, prior: float) -> Odds:
        without, clues = self.clues_to(HAZARD_TELLS[kind])
        # A hazard that has been disarmed still explains the tells that it gave.
        found = {room for room, sight in self.sights if sight.mark is HAZARD_MARKS[kind]}
        found |= {room for room, mark in self.marks.items() if MARKED.get(mark) is kind}
        without = (without | self.marks.keys()) - found
        suspects = [clue - without for clue in clues]
        found.update(*(rooms for rooms in suspects if len(rooms) == 1))
        odds = self.lattice.full(prior)
        odds[list(without)] = 0
        for rooms in suspects:
            if rooms and not rooms & found:
                # At least one of them has it, and now and then a second does.
                chance = 1 / len(rooms) + prior / 2 * (1 - 1 / len(rooms))
                odds[list(rooms)] = np.maximum(odds[list(rooms)], chance)
        odds[list(found)] = 1
        return odds

    def _creatures(self) -> Odds:
        """The chance of a creature in each room. They wander, so only recent sights count."""
        odds = self.lattice.full(self.creature_prior)
        for room, sight in self.sights[-weights.CREATURE_MEMORY :]:
            odds += (self.creature_prior - odds) * weights.CREATURE_LEAVES
            odds[room] = sight.creature is not None
            for way in sight.doorways if sight.tells is not None else ():
                other = self.lattice.neighbours[room][way.direction]
                if way.through is not None or Tell.SKITTERING not in (sight.tells or ()):
                    odds[other] = Tell.SKITTERING in (way.through or ())
                else:
                    odds[other] = max(odds[other], 1 / len(sight.doorways))
        odds[self.home] = 0
        return odds


@cache
def band_odds(bonus: int, oil: int, dc: int) -> Mapping[Band, float]:
    bands = [rolled(die, None, bonus, oil, 0, dc).band for die in range(1, 21)]
    return {band: bands.count(band) / len(bands) for band in Band if band in bands}


def _opens(known: KnownMap) -> Mask:
    """[side, room stood in]: whether it has a doorway there."""
    return np.array([[side in exits for exits in known.exits.values()] for side in SIDES])


def _likeliest_entrance(known: KnownMap, lattice: Lattice) -> int:
    """The room on the border that best explains the walls seen, for a run with no map."""
    size, border = lattice.size, known.view.difficulty.grid.border
    starts = np.array([divmod(room, size) for room in border])
    cells = starts[:, None] + np.array(list(known.exits))
    on_grid = ((cells >= 0) & (cells < size)).all((1, 2))
    edges = ~lattice.inner.take(cells[..., 0] * size + cells[..., 1], axis=1, mode="clip")
    fits = on_grid & ~(edges & _opens(known)[:, None]).any((0, 2))
    # Between equals, the one that leaves most space on every side.
    off_centre = np.abs(cells.min(1) + cells.max(1) - (size - 1)).sum(1)
    return border[int(np.where(fits, 4 * edges.sum((0, 2)) - off_centre, -np.inf).argmax())]
