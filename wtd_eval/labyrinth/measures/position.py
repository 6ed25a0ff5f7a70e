"""What one message lets a player work out about the ways home and the time to walk them."""

from functools import cached_property
from math import inf

from wtd_eval.labyrinth.game.rules import ANSWERS, LANDING_FROM_ENTRANCE, SIDE, STEP_VERBS
from wtd_eval.labyrinth.game.terms import Hazard, Heart, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, View
from wtd_eval.labyrinth.players.atlas import Atlas
from wtd_eval.labyrinth.players.trail import marked_plinth

FEW_SPARE_TURNS = 3
"""Time is short when the way home leaves no more turns over than this."""

BY_PORTAL = 1 + LANDING_FROM_ENTRANCE
"""The fewest turns from a portal's room to the entrance, by crossing."""


class Position:
    """Each fact is worked out when it is first asked for, since most turns need few of them.

    A known way goes through doorways that the player has seen. It takes a turn for each move, and
    one more for each bloom or snare. Where none is known, its length is infinite.
    """

    def __init__(self, view: View) -> None:
        self.view = view
        self.laden = view.heart is Heart.CARRIED
        self.turns_left = view.difficulty.turns - view.turn + 1
        """The present turn is one of them."""

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.view)

    @cached_property
    def steps(self) -> dict[Action, int]:
        """Each action that would take the player through a doorway, and the room beyond."""
        return {
            action: self.atlas.through(action.direction)
            for action in self.view.actions
            if action.direction and action.verb in STEP_VERBS
        }

    @property
    def held_by_hazard(self) -> bool:
        return any(action.verb is Verb.DISARM for action in self.view.actions)

    def senses(self, tell: Tell) -> bool:
        return tell in (self.view.sight.tells or ())

    def is_pit(self, room: int) -> bool:
        """Whether a look, a visit or the drafts prove it."""
        return self.atlas.hazards.get(room) is Hazard.PIT

    def is_blind(self, step: Action) -> bool:
        """Whether nothing vouches for the room beyond, as a look, a visit or a calm would."""
        room = self.steps[step]
        if step.direction is self.view.way_in:  # A cut log may no longer show that room.
            return False
        return room not in self.atlas.pitless and room != marked_plinth(self.view)

    @property
    def turns_home(self) -> float:
        """By the quickest known way."""
        return self.turns_from(self.atlas.here) + self.held_by_hazard

    @property
    def spare_turns(self) -> float:
        return self.turns_left - self.turns_home

    @property
    def time_is_short(self) -> bool:
        """Where no way home is known, only the last few turns are short for certain."""
        spare = self.turns_left if self.turns_home == inf else self.spare_turns
        return spare <= FEW_SPARE_TURNS

    def turns_from(self, room: int, *, round_pits: bool = False) -> float:
        """The quickest known way home, for a player who is free here or has just entered `room`."""
        return (self._round_pits if round_pits else self._over_pits).get(room, inf)

    def at_best(self, start: int, *, turning_back: bool = True) -> float:
        """The fewest turns home from a room, if every short cut that could exist does.

        That is a straight way from any room not yet entered, and the luckiest crossing of any
        portal that has been seen or can be heard now.
        """
        atlas = self.atlas
        barred = None if turning_back else atlas.here
        costs = atlas.costs_from(start, lambda room: inf if room == barred else 1)
        portals = {room for room, hazard in atlas.hazards.items() if hazard is Hazard.PORTAL}
        if self.senses(Tell.HUM):
            portals |= atlas.exits[atlas.here].values() - atlas.hazards.keys()
        ways = [costs[room] + BY_PORTAL for room in portals & costs.keys()]
        ways += [
            cost + self.across_the_grid(room, atlas.home)
            for room, cost in costs.items()
            if room == atlas.home or room not in atlas.exits
        ]
        return min(ways, default=inf)

    def across_the_grid(self, room: int, other: int) -> int:
        """The moves between two rooms if there were no walls."""
        if self.view.chart:
            return abs(room // SIDE - other // SIDE) + abs(room % SIDE - other % SIDE)
        # With no map, the same difference of numbers could be either of two displacements.
        down, right = divmod(room - other, SIDE)
        return min(abs(down) + right, abs(down + 1) + SIDE - right)

    @cached_property
    def _over_pits(self) -> dict[int, float]:
        return self._ways_home(pit=1)

    @cached_property
    def _round_pits(self) -> dict[int, float]:
        return self._ways_home(pit=inf)

    def _ways_home(self, pit: float) -> dict[int, float]:
        atlas = self.atlas
        turns = dict.fromkeys(ANSWERS, 2.0) | {Hazard.PIT: pit}
        delays = {room: turns[it] for room, it in atlas.hazards.items() if it in turns}
        delays.pop(atlas.here, None)
        return atlas.costs_from(atlas.home, lambda room: delays.get(room, 1))
