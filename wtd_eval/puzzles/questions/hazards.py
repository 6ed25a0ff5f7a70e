"""What the tells prove about where the hazards are."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Placings(Question):
    """Its depth is the number of products that it takes to multiply out the groups.

    It treats the four tells as one, since told apart they leave too little open for a deep proof.
    """

    unit = "sets"

    entered: int
    """How many of the rooms stood in truly hold a hazard."""
    unentered: int
    """The same, of the rooms marked ?."""

    @property
    def prose(self) -> str:
        return (
            "Call a room warned if a hazard's tell (a draft, something sweet, chisel marks or a "
            "hum) came through while you stood in it, and quiet if you stood in it, not Confused, "
            "and none of those four came through. A room in which you were only ever Confused is "
            "neither. A warned room is joined by a doorway to at least one room with a hazard, "
            "and a quiet room is joined to none. A room's own hazard gives no tell in it.\n"
            "Now suppose that you have forgotten which tells they were, and what any room holds, "
            "even those that you stood in. You know only the rooms and doorways on your map, "
            "which rooms are warned and which quiet, and two totals: exactly "
            f"{self.entered} of the rooms that you have stood in hold a hazard, and exactly "
            f"{self.unentered} of the rooms marked ?. Any room on the map may hold one, whatever "
            "its symbol, this room and the entrance included. "
            "How many different sets of rooms could be the ones that hold a hazard?"
        )

    def solve(self, known: KnownMap) -> Solution:
        links = known.links
        is_warned = {
            room: not set(sight.tells).isdisjoint(HAZARD_TELLS.values())
            for room, sight in known.trail
            if sight.tells is not None
        }
        warned = [room for room in links if is_warned.get(room)]
        possible = [room for room in links if all(is_warned.get(it, True) for it in links[room])]
        causes = {room: [it for it in links[room] if it in possible] for room in warned}
        certain = sorted({rooms[0] for rooms in causes.values() if len(rooms) == 1})
        needs = {room: it for room, it in causes.items() if set(it).isdisjoint(certain)}
        undecided = [room for room in possible if room not in certain]
        steps = [
            f"By the log, the warned rooms are {named(*warned)}.",
            f"Only these rooms are joined to no quiet room: {named(*possible)}.",
            f"Certain, as some warned room has no other cause: {named(*certain) or 'none'}.",
            *(f"{named(it)} still needs {' or '.join(map(named, needs[it]))}." for it in needs),
            "No need ties one of the following groups to another. Each is given with its number of "
            "sets of each size, written as rooms stood in/rooms marked ?.",
        ]
        sure = sum(room in known.marks for room in certain)
        ways, depth = Counter({(self.entered - sure, self.unentered - len(certain) + sure): 1}), 0
        for rooms in _tied(undecided, needs.values()):
            own = _sets(rooms, [need for need in needs.values() if need[0] in rooms], known)
            before, ways = ways, Counter()
            for (left, count), (size, times) in product(before.items(), own.items()):
                if size[0] <= left[0] and size[1] <= left[1]:
                    ways[left[0] - size[0], left[1] - size[1]] += count * times
                    depth += 1
            told = (f"{own[size]} of {size[0]}/{size[1]}" for size in sorted(own))
            steps.append(f"{named(*rooms)}: {', '.join(told)}.")
        steps.append(
            "Take one size from each group so that, with the certain rooms, they come to the two "
            "totals. Multiply their numbers of sets, and add up over all such choices."
        )
        return Solution(ways[0, 0], steps, depth)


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
        for rooms in _tied(possible, (need.rooms for need in self.needs)):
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


def _tied(rooms: Iterable[Room], ties: Iterable[list[Room]]) -> list[list[Room]]:
    """The rooms, in the smallest groups that divide no tie."""
    groups = [[room] for room in rooms]
    for tie in map(set, ties):
        joined = sorted(room for group in groups if tie.intersection(group) for room in group)
        groups = [group for group in groups if tie.isdisjoint(group)] + [joined]
    return sorted(groups)


def _sets(rooms: list[Room], needs: list[list[Room]], known: KnownMap) -> Counter[tuple[int, int]]:
    """The sets of these rooms that meet every need, by how many were stood in and were not."""
    ways = Counter({(0, 0, frozenset(map(tuple, needs))): 1})
    for room in rooms:
        before, ways, stood_in = ways, Counter(), room in known.marks
        for (entered, others, unmet), count in before.items():
            still_unmet = frozenset(need for need in unmet if room not in need)
            ways[entered + stood_in, others + (not stood_in), still_unmet] += count
            if all(need[-1] != room for need in unmet):
                ways[entered, others, unmet] += count
    return Counter({(entered, others): count for (entered, others, _), count in ways.items()})
