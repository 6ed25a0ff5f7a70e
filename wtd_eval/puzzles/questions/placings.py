"""Where the hazards can be, for a player who cannot tell one kind from another.

The four tells, told apart, leave too little open for a deep proof.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import product

from wtd_eval.labyrinth.game.senses import HAZARD_TELLS
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room
from wtd_eval.puzzles.questions.hazards import tied
from wtd_eval.puzzles.questions.question import Question, Solution, named


@dataclass(frozen=True)
class Placings(Question):
    """Its depth is the number of products that it takes to multiply out the groups."""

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
        for rooms in tied(undecided, needs.values()):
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
