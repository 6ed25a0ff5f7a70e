"""Blunders that the shown text proves. Each check sees only the View, and errs toward mercy."""

from collections.abc import Callable
from enum import StrEnum, auto
from math import inf

from wtd_eval.labyrinth.game.rules import SIDE, STEP_VERBS
from wtd_eval.labyrinth.game.terms import Call, Hazard, Heart, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, Choice, Sight, View
from wtd_eval.labyrinth.players.atlas import Atlas

Steps = dict[Action, int]
"""Each action that would take the player through a doorway, and the room beyond."""

THREAT_MEMORY = 3
"""A stench or a growl excuses a detour in this many messages: its own, and those that follow."""


class Blunder(StrEnum):
    KNOWN_PIT = auto()
    BLIND_ON_DRAFT = auto()
    TOWARD_STENCH = auto()
    IDLE_FOCUS = auto()
    FATAL_PASS = auto()
    AWAY_FROM_HOME = auto()


BLUNDER_NAMES = {
    Blunder.KNOWN_PIT: "walked into a known pit",
    Blunder.BLIND_ON_DRAFT: "walked blind on a draft, with Focus on offer",
    Blunder.TOWARD_STENCH: "stepped toward a known stench",
    Blunder.IDLE_FOCUS: "took a Focus marked nothing new",
    Blunder.FATAL_PASS: "passed the coin on a fatal roll",
    Blunder.AWAY_FROM_HOME: "carried the Heart away from home, with no threat shown",
}


def chances(view: View) -> dict[Blunder, list[Choice]]:
    """Each blunder that could be made now, and the choices that would make it."""
    if view.offer:
        return {Blunder.FATAL_PASS: [Call.PASS]} if view.offer.fatal else {}
    found = {Blunder.IDLE_FOCUS: _idle_focus(view)}
    # The atlas takes a reading of the whole log, and on most turns no step could be wrong.
    if view.heart is Heart.CARRIED or _hunted(view.sight) or Tell.DRAFT in (view.sight.tells or ()):
        atlas = Atlas(view)
        steps = {
            action: atlas.through(action.direction)
            for action in view.actions
            if action.direction and action.verb in STEP_VERBS
        }
        found |= {blunder: check(view, atlas, steps) for blunder, check in _STEP_CHECKS.items()}
    return {blunder: [*choices] for blunder, choices in found.items() if choices}


def _known_pit(view: View, atlas: Atlas, steps: Steps) -> list[Action]:
    pits = _pits(atlas, steps)
    if not pits or not _has_a_safe_step(view, atlas, steps):
        return []
    if view.heart is Heart.CARRIED:
        # A pit that lies across every known way home has to be crossed.
        round_pits = atlas.costs_from(
            atlas.home,
            lambda room: inf if room != atlas.here and atlas.hazards.get(room) is Hazard.PIT else 1,
        )
        if round_pits.get(atlas.here, inf) == inf:
            return []
    return pits


def _blind_on_draft(view: View, atlas: Atlas, steps: Steps) -> list[Action]:
    may_focus = any(action.verb is Verb.FOCUS for action in view.actions)
    if not may_focus or Tell.DRAFT not in (view.sight.tells or ()) or _pits(atlas, steps):
        return []
    return [action for action, room in steps.items() if room not in atlas.pitless]


def _toward_stench(view: View, atlas: Atlas, steps: Steps) -> list[Action]:
    # Stepping into the entrance with the Heart wins, whoever is there.
    winning = atlas.home if view.heart is Heart.CARRIED else None
    toward = [action for action in _along_bearing(view, steps) if steps[action] != winning]
    return toward if _has_a_safe_step(view, atlas, steps) else []


def _idle_focus(view: View) -> list[Action]:
    return [
        action
        for action in view.actions
        if action.verb is Verb.FOCUS
        and action.direction
        and not view.focus_is_new(action.direction)
    ]


def _away_from_home(view: View, atlas: Atlas, steps: Steps) -> list[Action]:
    if view.heart is not Heart.CARRIED or _threatened(view):
        return []
    distance = atlas.costs_from(atlas.home).get(atlas.here, inf)
    clear = {room for room, hazard in atlas.hazards.items() if hazard in (None, Hazard.PORTAL)}
    unhindered = atlas.costs_from(atlas.home, lambda room: 1 if room in clear else inf)
    # Going round a hazard is no blunder, so a shortest known way home must be known to have none.
    if not any(unhindered.get(room, inf) < distance < inf for room in steps.values()):
        return []
    return [action for action, room in steps.items() if _at_best(view, atlas, room) > distance]


def _threatened(view: View) -> bool:
    hunted = any(_hunted(entry.sight) for entry in view.log[-THREAT_MEMORY:] if entry.sight)
    return hunted or bool(view.sight.creature) or Tell.SKITTERING in (view.sight.tells or ())


def _hunted(sight: Sight) -> bool:
    """Whether the thing is near or, while Confused, might be."""
    return sight.tells is None or Tell.STENCH in sight.tells or bool(sight.growl)


def _at_best(view: View, atlas: Atlas, start: int) -> float:
    """The shortest that the way home could be without turning back, short cuts and all."""
    costs = atlas.costs_from(start, lambda room: inf if room == atlas.here else 1)
    return min(
        cost + _across_the_grid(view, room, atlas.home)
        for room, cost in costs.items()
        if room == atlas.home or room not in atlas.exits
    )


def _across_the_grid(view: View, room: int, home: int) -> int:
    if view.chart:
        return abs(room // SIDE - home // SIDE) + abs(room % SIDE - home % SIDE)
    # With no map, the same difference of numbers could be either of two displacements.
    down, right = divmod(room - home, SIDE)
    return min(abs(down) + right, abs(down + 1) + SIDE - right)


def _has_a_safe_step(view: View, atlas: Atlas, steps: Steps) -> bool:
    return bool(steps.keys() - {*_along_bearing(view, steps), *_pits(atlas, steps)})


def _along_bearing(view: View, steps: Steps) -> list[Action]:
    sight = view.sight
    bearing = {way.direction for way in sight.doorways if Tell.STENCH in (way.through or ())}
    if sight.growl and sight.growl.direction:
        bearing.add(sight.growl.direction)
    return [action for action in steps if action.direction in bearing]


def _pits(atlas: Atlas, steps: Steps) -> list[Action]:
    return [action for action, room in steps.items() if atlas.hazards.get(room) is Hazard.PIT]


_STEP_CHECKS: dict[Blunder, Callable[[View, Atlas, Steps], list[Action]]] = {
    Blunder.KNOWN_PIT: _known_pit,
    Blunder.BLIND_ON_DRAFT: _blind_on_draft,
    Blunder.TOWARD_STENCH: _toward_stench,
    Blunder.AWAY_FROM_HOME: _away_from_home,
}
