"""Where the hazards can be, for a player who cannot tell one kind from another.

The four tells, told apart, leave too little open for a deep proof.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Self

from wtd_eval.labyrinth.game.senses import HAZARD_TELLS
from wtd_eval.labyrinth.puzzles.questions.question import Question, Solution
from wtd_eval.labyrinth.puzzles.questions.tells import tied
from wtd_eval.labyrinth.puzzles.survey import Room, Survey, named


@dataclass(frozen=True)
class Placings(Question):
    """Its depth is the number of rooms left open, and of tells that tie them together."""

    total: int
    """How many of the rooms on the map truly hold a hazard."""

    @property
    def text(self) -> str:
        return (
            "Call a room warned if a hazard's tell (a draft, something sweet, chisel marks or a "
            "hum) came through while you stood in it, and quiet if you stood in it, not Confused, "
            "and none of those four came through. A room in which you were only ever Confused is "
            "neither. A warned room is joined by a doorway to at least one room with a hazard, "
            "and a quiet room is joined to none. A room's own hazard gives no tell in it.\n"
            "Now suppose that you have forgotten which tells they were, and what any room holds, "
            "even those that you stood in. You know only the rooms and doorways on your map, "
            "which rooms are warned and which quiet, and that exactly "
            f"{self.total} of the rooms on your map hold a hazard. Any room on the map may be one "
            "of them, whatever its symbol, the entrance and the rooms marked ? included. "
            "How many different sets of rooms could be the ones that hold a hazard?"
        )

    @classmethod
    def _guess(cls, text: str) -> Self:
        return cls(int(re.findall(r"\d+", text)[0]))

    def solve(self, survey: Survey) -> Solution:
        links = survey.links
        is_warned = {
            room: not set(sight.tells).isdisjoint(HAZARD_TELLS.values())
            for room, sight in survey.trail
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
            "No need ties one of the following groups to another. Each has its number of sets of "
            "each size. Multiplying out gives the numbers so far, with the certain rooms counted.",
        ]
        ways = Counter({len(certain): 1})
        for rooms in tied(undecided, needs.values()):
            own = _sets(rooms, [need for need in needs.values() if need[0] in rooms])
            before, ways = ways, Counter()
            for (size, count), (more, times) in product(before.items(), own.items()):
                if size + more <= self.total:
                    ways[size + more] += count * times
            steps.append(f"{named(*rooms)}: {_told(own)}. So far: {_told(ways)}.")
        return Solution(ways[self.total], steps, len(undecided) + len(needs))


def _sets(rooms: list[Room], needs: list[list[Room]]) -> Counter[int]:
    """By size, the sets of these rooms that meet every need."""
    ways = Counter({(0, frozenset(map(tuple, needs))): 1})
    for room in rooms:
        before, ways = ways, Counter()
        for (size, unmet), count in before.items():
            ways[size + 1, frozenset(need for need in unmet if room not in need)] += count
            if all(need[-1] != room for need in unmet):
                ways[size, unmet] += count
    return Counter({size: count for (size, _), count in ways.items()})


def _told(ways: Counter[int]) -> str:
    return ", ".join(f"{ways[size]} of size {size}" for size in sorted(ways))
