"""What one message lets a player work out about the ways home and the time to walk them."""

from functools import cached_property
from math import inf

from wtd_eval.labyrinth.game.rules import ANSWERS, LANDING_FROM_ENTRANCE, STEP_VERBS
from wtd_eval.labyrinth.game.terms import Hazard, Heart, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, View
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room, across_the_grid, costs_from

FEW_SPARE_TURNS = 3
"""Time is short when the way home leaves no more turns over than this."""

BY_PORTAL = 1 + LANDING_FROM_ENTRANCE
"""The fewest turns from a portal's room to the entrance, by crossing."""


class Situation:
    """Each fact is worked out when it is first asked for, since most turns need few of them.

    A known way goes through doorways that the player has seen. It takes a turn for each move, and
    one more for each bloom or snare. Where none is known, its length is infinite.
    """

    def __init__(self, view: View) -> None:
        self.view = view
        self.laden = view.heart is Heart.CARRIED
        self._ways_home: dict[bool, dict[Room, float]] = {}

    @cached_property
    def known(self) -> KnownMap:
        return KnownMap(self.view)

    @cached_property
    def steps(self) -> dict[Action, Room]:
        """Each action that would take the player through a doorway, and the room beyond."""
        return {
            action: self.known.through(action.direction)
            for action in self.view.actions
            if action.direction and action.verb in STEP_VERBS
        }

    @property
    def held_by_hazard(self) -> bool:
        return any(action.verb is Verb.DISARM for action in self.view.actions)

    def senses(self, tell: Tell) -> bool:
        return tell in (self.view.sight.tells or ())

    def is_pit(self, room: Room) -> bool:
        """Whether a look, a visit or the drafts prove it."""
        return self.known.hazards.get(room) is Hazard.PIT

    def is_blind(self, step: Action) -> bool:
        """Whether nothing vouches for the room beyond, as a look, a visit or a calm would."""
        room = self.steps[step]
        if step.direction is self.view.way_in:  # A cut log may no longer show that room.
            return False
        return room not in self.known.pitless and room != self.known.plinth

    @property
    def turns_home(self) -> float:
        """By the quickest known way."""
        return self.turns_from(self.known.here) + self.held_by_hazard

    @property
    def spare_turns(self) -> float:
        return self.view.turns_left - self.turns_home

    @property
    def time_is_short(self) -> bool:
        """Where no way home is known, only the last few turns are short for certain."""
        spare = self.view.turns_left if self.turns_home == inf else self.spare_turns
        return spare <= FEW_SPARE_TURNS

    def turns_from(self, room: Room, *, round_pits: bool = False) -> float:
        """The quickest known way home, for a player who is free here or has just entered `room`."""
        if round_pits not in self._ways_home:
            known = self.known
            turns = dict.fromkeys(ANSWERS, 2.0) | {Hazard.PIT: inf if round_pits else 1}
            delays = {place: turns[it] for place, it in known.hazards.items() if it in turns}
            delays.pop(known.here, None)
            costs = costs_from(known.links, known.home, lambda place: delays.get(place, 1))
            self._ways_home[round_pits] = costs
        return self._ways_home[round_pits].get(room, inf)

    def at_best(self, start: Room, *, turning_back: bool = True) -> float:
        """The fewest turns home from a room, if every short cut that could exist does.

        That is a straight way from any room not yet entered, and the luckiest crossing of any
        portal that has been seen or can be heard now.
        """
        known = self.known
        barred = None if turning_back else known.here
        costs = costs_from(known.links, start, lambda room: inf if room == barred else 1)
        portals = {room for room, hazard in known.hazards.items() if hazard is Hazard.PORTAL}
        if self.senses(Tell.HUM):
            portals |= known.exits[known.here].values() - known.hazards.keys()
        ways = [costs[room] + BY_PORTAL for room in portals & costs.keys()]
        ways += [
            cost + self._straight_home(room)
            for room, cost in costs.items()
            if room == known.home or room not in known.exits
        ]
        return min(ways, default=inf)

    def _straight_home(self, room: Room) -> int:
        """With no map the grid's edges are unknown, and the judge lets a row run on to the next."""
        home, size = self.known.home, self.view.difficulty.size
        if self.view.chart:
            return across_the_grid(room, home)
        down, right = divmod((room[0] - home[0]) * size + room[1] - home[1], size)
        return min(abs(down) + right, abs(down + 1) + size - right)
