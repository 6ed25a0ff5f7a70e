"""What one message lets a player work out: the ways, the clock and the threats."""

from functools import cached_property
from math import inf

from wtd_eval.labyrinth.game.rules import STEP_VERBS
from wtd_eval.labyrinth.game.terms import Tell
from wtd_eval.labyrinth.game.view import Action, Sight, View
from wtd_eval.labyrinth.players.atlas import Atlas


class Position:
    """Each fact is worked out when it is first asked for, since most turns need few of them."""

    def __init__(self, view: View) -> None:
        self.view = view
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

    @cached_property
    def moves_home(self) -> float:
        """By the shortest known way, whatever is on it. It is infinite if no way is known."""
        return self.atlas.costs_from(self.atlas.home).get(self.atlas.here, inf)

    def senses(self, tell: Tell) -> bool:
        return tell in (self.view.sight.tells or ())


def hunted(sight: Sight) -> bool:
    """Whether the thing is near or, while Confused, might be."""
    return sight.tells is None or Tell.STENCH in sight.tells or bool(sight.growl)
