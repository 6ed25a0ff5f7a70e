"""What the stench and a grellhound's growl say of the thing, and what they may say next."""

from collections.abc import Iterable

import numpy as np

from wtd_eval.labyrinth.game.rules import GROWL_RANGE, STENCH_RANGE
from wtd_eval.labyrinth.game.terms import Direction, Tell
from wtd_eval.labyrinth.game.view import Sight
from wtd_eval.labyrinth.players.planner.arrays import Odds, Ways, shares


def likelihood(ways: Ways, room: int, sight: Sight, hound: bool) -> Odds:
    """For each room, the chance of this sight if the thing is there."""
    odds: Odds = 1 - ways.within(0)[room]
    if Tell.STENCH in (sight.tells or ()):
        odds *= ways.within(STENCH_RANGE)[room]
        for way in sight.doorways:
            if not way.bearing_unbought:
                through = _through(ways, room, way.direction)
                odds *= through > 0 if Tell.STENCH in (way.through or ()) else 1 - through
    elif sight.tells is not None:
        odds *= 1 - ways.within(STENCH_RANGE)[room]
    if growl := sight.growl:
        odds *= ways.within(growl.distance)[room] - ways.within(growl.distance - 1)[room]
        if growl.direction:
            odds *= ways.within(0)[ways.lattice.neighbours[room][growl.direction]]
    elif hound:
        odds *= 1 - ways.within(GROWL_RANGE)[room]
    return odds


def sensings(ways: Ways, room: int, focused: Iterable[Direction]) -> Odds:
    """[sensing, thing's room]: the chance of each bearing, of a bare stench, and of none."""
    stench = ways.within(STENCH_RANGE)[room]
    bearings = np.array([_through(ways, room, direction) for direction in focused])
    if not bearings.size:
        return np.array([stench, 1 - stench])
    bearings = shares(bearings) * np.minimum(bearings.sum(0), stench)
    return np.array([*bearings, stench - bearings.sum(0), 1 - stench])


def _through(ways: Ways, room: int, direction: Direction) -> Odds:
    """For each room, the chance that a stench from it comes through this doorway."""
    odds: Odds = ways.within(STENCH_RANGE - 1)[ways.lattice.neighbours[room][direction]]
    return odds
