"""What the tells prove about the hazards in the rooms not yet entered."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import NamedTuple

from wtd_eval.labyrinth.game.senses import HAZARD_MARKS, HAZARD_TELLS
from wtd_eval.labyrinth.game.terms import Hazard
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room
from wtd_eval.puzzles.questions.question import Question, Solution, named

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


_Layout = dict[Room, Hazard | None]


class Clear(Question):
    """Its depth is the number of tells that a room not yet entered must explain."""

    prose = f"{_RULES}\nHow many of the rooms marked ? are certain to hold no hazard?"

    def solve(self, known: KnownMap) -> Solution:
        found = _Deduction(known)
        clear = [room for room in known.unentered if not any(found.contents[room])]
        last = f"So the rooms certain to hold no hazard are: {named(*clear) or 'none'}."
        return Solution(len(clear), [*found.steps, last], len(found.needs))


class Layouts(Question):
    """Its depth is the number of rooms whose contents the tells leave open."""

    unit = "layouts"
    prose = (
        f"{_RULES}\nA layout says, for every room marked ?, which hazard it holds or that it holds "
        "none. There is no limit on how many there are of one kind. "
        "How many different layouts fit all of this?"
    )

    def solve(self, known: KnownMap) -> Solution:
        found = _Deduction(known)
        steps = [
            *found.steps,
            "No tell ties one of these groups of rooms to another, so their layouts multiply:",
            *(f"{named(*rooms)}: {count}." for rooms, count in found.counts.items() if count > 1),
        ]
        open_rooms = sum(len(possible) > 1 for possible in found.contents.values())
        return Solution(prod(found.counts.values()), steps, open_rooms)


class _Need(NamedTuple):
    """A tell that no room stood in explains, so that one of these rooms must."""

    hazard: Hazard
    sensed_in: Room
    rooms: list[Room]


class _Deduction:
    def __init__(self, known: KnownMap) -> None:
        links = known.links
        sensed = {room: sight.tells for room, sight in known.trail if sight.tells is not None}
        self._possible = possible = {
            room: [
                hazard
                for hazard, tell in HAZARD_TELLS.items()
                if all(tell in sensed[other] for other in links[room] if other in sensed)
            ]
            for room in known.unentered
        }
        self.needs = [
            _Need(hazard, room, [it for it in links[room] if hazard in possible.get(it, ())])
            for room, (hazard, tell) in product(sensed, HAZARD_TELLS.items())
            if tell in sensed[room]
            and HAZARD_MARKS[hazard] not in map(known.marks.get, links[room])
        ]
        self.counts: dict[tuple[Room, ...], int] = {}
        """The number of layouts of each group of rooms that the tells tie together."""
        self.contents: dict[Room, set[Hazard | None]] = {}
        """All that some layout puts in each room."""
        for rooms in tied(possible, (need.rooms for need in self.needs)):
            layouts = self._layouts(rooms)
            self.counts[tuple(rooms)] = len(layouts)
            self.contents |= {room: {layout[room] for layout in layouts} for room in rooms}
        clear = [room for room in possible if not possible[room]]
        self.steps = [
            "A room cannot hold a hazard whose tell was missing next door. That rules out every "
            f"hazard in: {named(*clear) or 'no room'}.",
            *(
                f"{named(room)} may still hold: {', '.join(it)}."
                for room, it in possible.items()
                if it
            ),
            *(
                f"The tell in {named(room)} needs a {hazard} in {' or '.join(map(named, rooms))}."
                for hazard, room, rooms in self.needs
            ),
        ]

    def _layouts(self, rooms: list[Room]) -> list[_Layout]:
        layouts: list[_Layout] = [{}]
        for room in rooms:
            layouts = [{**old, room: it} for old in layouts for it in (None, *self._possible[room])]
            # Each tell is checked as soon as the last room that could explain it is filled.
            for hazard, _, causes in self.needs:
                if causes[-1] == room:
                    layouts = [layout for layout in layouts if hazard in map(layout.get, causes)]
        return layouts


def tied(rooms: Iterable[Room], ties: Iterable[list[Room]]) -> list[list[Room]]:
    """The rooms, in the smallest groups that divide no tie."""
    groups = [[room] for room in rooms]
    for tie in map(set, ties):
        joined = sorted(room for group in groups if tie.intersection(group) for room in group)
        groups = [group for group in groups if tie.isdisjoint(group)] + [joined]
    return sorted(groups)
