"""Searches the frontier, looks before it steps on a draft, and goes home by the known route.

It takes no notice of the thing, and no interest in companions, flasks or portals.
"""

from math import inf

from wtd_eval.labyrinth.game.rules import STEP_VERBS
from wtd_eval.labyrinth.game.terms import Call, Hazard, Heart, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, Choice, View
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room, across_the_grid, costs_from, distances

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

    known = KnownMap(view)
    way_home = distances(known.links, known.home).get(known.here)
    homing = view.heart is Heart.CARRIED or view.turns_left <= (way_home or 0) + _SPARE_TURNS
    if homing and way_home is not None:
        return listed.get(Verb.LEAVE) or _toward(known.home, view, known)
    # After a portal, the way home has to be searched for like the Heart.
    landmark = known.home if homing and view.chart else known.plinth
    return _look(view, known) or _toward(_next_room(view, known, landmark), view, known)


def _look(view: View, known: KnownMap) -> Action | None:
    tells = view.sight.tells or ()
    unlooked = {way.direction for way in view.sight.doorways if way.through is None}
    for action in view.actions:
        if action.verb is Verb.FOCUS and action.direction in unlooked:
            room = known.through(action.direction)
            may_be_pit = room not in known.pitless and room not in known.hazards
            if may_be_pit or (Tell.COPPER in tells and room not in known.exits):
                return action
    return None


def _next_room(view: View, known: KnownMap, landmark: Room | None) -> Room:
    """The room to make for: where copper comes from, or else one that it has not entered."""
    costs = _costs_from(known.here, known)
    frontier = sorted(costs.keys() - known.exits.keys(), key=lambda room: (costs[room], room))
    if landmark is not None:
        costs = {room: costs[room] + _WINDING * across_the_grid(room, landmark) for room in costs}
    smelt = [
        room
        for way in view.sight.doorways
        if Tell.COPPER in (way.through or ())
        and known.hazards.get(room := known.through(way.direction)) is not Hazard.PIT
    ]
    return min(smelt or frontier, key=costs.__getitem__, default=known.home)


def _toward(goal: Room, view: View, known: KnownMap) -> Action:
    costs = _costs_from(goal, known)
    return min(
        view.actions,
        key=lambda action: (
            costs.get(known.through(action.direction), inf)
            if action.direction and action.verb in STEP_VERBS
            else inf
        ),
    )


def _costs_from(start: Room, known: KnownMap) -> dict[Room, float]:
    def cost(room: Room) -> float:
        if hazard := known.hazards.get(room):
            return 1 + _DETOURS.get(hazard, 0)
        return 1 if room in known.pitless else 1 + _DETOURS[Hazard.PIT] / 3

    return costs_from(known.links, start, cost)
