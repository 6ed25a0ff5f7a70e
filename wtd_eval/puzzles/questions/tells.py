"""Every way in which the rooms not yet entered could hold hazards that explain the tells."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from wtd_eval.labyrinth.game.senses import HAZARD_MARKS, HAZARD_TELLS
from wtd_eval.labyrinth.game.terms import Hazard
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room
from wtd_eval.puzzles.questions.proof import named


class Need(NamedTuple):
    """A tell that no room stood in explains, so that one of these rooms must."""

    hazard: Hazard
    sensed_in: Room
    rooms: list[Room]


class Group(NamedTuple):
    """Rooms that tells tie together, and every way to fill them."""

    rooms: list[Room]
    layouts: list[tuple[Hazard | None, ...]]


def deduce(known: KnownMap) -> tuple[list[Group], list[Need], list[str]]:
    """The rooms not yet entered, in groups; the tells that they must explain; and the proof."""
    possible = {room: list(Hazard) for room in known.unentered}
    unexplained = []
    sensed = {room: sight.tells for room, sight in known.trail if sight.tells is not None}
    for (room, tells), hazard in product(sensed.items(), Hazard):
        around = known.links[room]
        if HAZARD_TELLS[hazard] not in tells:
            for other in around:
                if hazard in possible.get(other, ()):
                    possible[other].remove(hazard)
        elif HAZARD_MARKS[hazard] not in map(known.marks.get, around):
            unexplained.append((hazard, room))
    needs = [
        Need(hazard, room, [it for it in known.links[room] if hazard in possible.get(it, ())])
        for hazard, room in unexplained
    ]
    clear = [room for room in possible if not possible[room]]
    steps = [
        "A room cannot hold a hazard whose tell was missing next door. That rules out every "
        f"hazard in: {named(*clear) or 'no room'}.",
        *(
            f"{named(room)} may still hold: {', '.join(hazards)}."
            for room, hazards in possible.items()
            if hazards
        ),
        *(
            f"The tell in {named(need.sensed_in)} needs a {need.hazard} in "
            f"{' or '.join(map(named, need.rooms))}."
            for need in needs
        ),
    ]
    groups = tied(possible, (need.rooms for need in needs))
    return [_group(rooms, possible, needs) for rooms in groups], needs, steps


def tied(rooms: Iterable[Room], ties: Iterable[list[Room]]) -> list[list[Room]]:
    """The rooms, in the smallest groups that divide no tie."""
    groups = [[room] for room in rooms]
    for tie in map(set, ties):
        joined = sorted(room for group in groups if tie.intersection(group) for room in group)
        groups = [group for group in groups if tie.isdisjoint(group)] + [joined]
    return sorted(groups)


def _group(rooms: list[Room], possible: dict[Room, list[Hazard]], needs: list[Need]) -> Group:
    layouts: list[tuple[Hazard | None, ...]] = [()]
    for room in rooms:
        # Each tell is checked as soon as the last room that could explain it is filled.
        due = [need for need in needs if need.rooms[-1] == room]
        longer = ((*layout, it) for layout in layouts for it in (None, *possible[room]))
        layouts = [
            layout
            for layout in longer
            if all(any(layout[rooms.index(it)] is need.hazard for it in need.rooms) for need in due)
        ]
    return Group(rooms, layouts)
