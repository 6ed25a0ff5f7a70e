"""Searches the frontier, looks before it steps on a draft, and goes home by the known route.

It takes no notice of the thing, and no interest in companions, flasks or portals.
"""

from math import inf

from wtd_eval.labyrinth.game.rules import SIDE, STEP_VERBS
from wtd_eval.labyrinth.game.terms import Call, Hazard, Heart, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, Choice, View
from wtd_eval.labyrinth.players.atlas import Atlas
from wtd_eval.labyrinth.players.trail import marked_plinth

_DETOURS = {Hazard.PIT: 30, Hazard.BLOOM: 3, Hazard.SNARE: 1.5}
"""How many steps it would walk to go round each hazard."""
_SPARE_TURNS = 2
_WINDING = 2
"""How many steps it expects to walk for each step across the part of the grid that is unknown."""


def choose(view: View) -> Choice:
    if view.offer:
        return Call.FLIP if view.offer.fatal else Call.PASS
    listed = {action.verb: action for action in view.actions}
    if answer := listed.get(Verb.SHOVE) or listed.get(Verb.STUDY):
        return answer

    atlas = Atlas(view)
    turns_left = view.difficulty.turns - view.turn + 1
    way_home = atlas.costs_from(atlas.home).get(atlas.here)
    homing = view.heart is Heart.CARRIED or turns_left <= (way_home or 0) + _SPARE_TURNS
    if homing and way_home is not None:
        return listed.get(Verb.LEAVE) or _toward(atlas.home, view, atlas)
    # After a portal, the way home has to be searched for like the Heart.
    landmark = atlas.home if homing and view.chart else marked_plinth(view)
    return _look(view, atlas) or _toward(_next_room(view, atlas, landmark), view, atlas)


def _look(view: View, atlas: Atlas) -> Action | None:
    tells = view.sight.tells or ()
    unlooked = {way.direction for way in view.sight.doorways if way.through is None}
    for action in view.actions:
        if action.verb is Verb.FOCUS and action.direction in unlooked:
            room = atlas.through(action.direction)
            may_be_pit = room not in atlas.pitless and room not in atlas.hazards
            if may_be_pit or (Tell.COPPER in tells and room not in atlas.exits):
                return action
    return None


def _next_room(view: View, atlas: Atlas, landmark: int | None) -> int:
    """The room to make for: where copper comes from, or else one that it has not entered."""
    costs = atlas.costs_from(atlas.here, lambda room: _cost(room, atlas))
    frontier = [room for room in costs if room not in atlas.exits]
    if landmark is not None:
        costs = {room: cost + _WINDING * _apart(room, landmark) for room, cost in costs.items()}
    smelt = [
        room
        for way in view.sight.doorways
        if Tell.COPPER in (way.through or ())
        and atlas.hazards.get(room := atlas.through(way.direction)) is not Hazard.PIT
    ]
    return min(smelt or frontier, key=costs.__getitem__, default=atlas.home)


def _apart(room: int, other: int) -> int:
    return abs(room // SIDE - other // SIDE) + abs(room % SIDE - other % SIDE)


def _toward(goal: int, view: View, atlas: Atlas) -> Action:
    costs = atlas.costs_from(goal, lambda room: _cost(room, atlas))
    return min(
        view.actions,
        key=lambda action: (
            costs.get(atlas.through(action.direction), inf)
            if action.direction and action.verb in STEP_VERBS
            else inf
        ),
    )


def _cost(room: int, atlas: Atlas) -> float:
    if hazard := atlas.hazards.get(room):
        return 1 + _DETOURS.get(hazard, 0)
    return 1 if room in atlas.pitless else 1 + _DETOURS[Hazard.PIT] / 3
