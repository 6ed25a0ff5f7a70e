"""What the tells prove about the hazards in the rooms not yet entered."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import NamedTuple

from wtd_eval.labyrinth.game.senses import HAZARD_MARKS, HAZARD_TELLS
from wtd_eval.labyrinth.game.terms import Hazard
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room
from wtd_eval.puzzles.questions.proof import named
from wtd_eval.puzzles.questions.question import Question, Solution

_RULES = (
    "This is about the rooms marked ? on your map, which shows every doorway of each room that you "
    "have stood in. A room holds one of the four hazards (pit, "
    "spore bloom, snare, portal) or none, and never two. A hazard's tell comes through to a room "
    "exactly when at least one room joined to it by a doorway holds that hazard, whether or not "
    "you have stood in that one. A room's own hazard gives no tell in it, and an entry in which "
    "you were Confused says nothing of the rooms around. Go by these rules, the four hazards' "
    "tells in the whole log, and the hazards of the rooms that you have stood in. Draw nothing "
    "from any other tell, or from the way that you chose to walk."
)


@dataclass(frozen=True)
class Clear(Question):
    """Its depth is the number of tells that a room not yet entered must explain."""

    @property
    def prose(self) -> str:
        return f"{_RULES}\nHow many of the rooms marked ? are certain to hold no hazard?"

    def solve(self, known: KnownMap) -> Solution:
        groups, needs, steps = _deduce(known)
        clear = sorted(
            room
            for group in groups
            for place, room in enumerate(group.rooms)
            if not any(layout[place] for layout in group.layouts)
        )
        steps.append(f"So the rooms certain to hold no hazard are: {named(*clear) or 'none'}.")
        return Solution(len(clear), steps, len(needs))


@dataclass(frozen=True)
class Layouts(Question):
    """Its depth is the number of rooms whose contents the tells leave open."""

    unit = "layouts"

    @property
    def prose(self) -> str:
        return (
            f"{_RULES}\nA layout says, for every room marked ?, which hazard it holds or that it "
            "holds none. There is no limit on how many there are of one kind. "
            "How many different layouts fit all of this?"
        )

    def solve(self, known: KnownMap) -> Solution:
        groups, _, steps = _deduce(known)
        steps += [
            "No tell ties one of these groups of rooms to another, so their layouts multiply:",
            *(f"{named(*it.rooms)}: {len(it.layouts)}." for it in groups if len(it.layouts) > 1),
        ]
        contents = (set(room) for group in groups for room in zip(*group.layouts, strict=True))
        open_rooms = sum(len(possible) > 1 for possible in contents)
        return Solution(prod(len(group.layouts) for group in groups), steps, open_rooms)


class _Need(NamedTuple):
    """A tell that no room stood in explains, so that one of these rooms must."""

    hazard: Hazard
    sensed_in: Room
    rooms: list[Room]


class _Group(NamedTuple):
    """Rooms that tells tie together, and every way to fill them."""

    rooms: list[Room]
    layouts: list[tuple[Hazard | None, ...]]


def _deduce(known: KnownMap) -> tuple[list[_Group], list[_Need], list[str]]:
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
        _Need(hazard, room, [it for it in known.links[room] if hazard in possible.get(it, ())])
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


def _group(rooms: list[Room], possible: dict[Room, list[Hazard]], needs: list[_Need]) -> _Group:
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
    return _Group(rooms, layouts)
