"""How many rooms lie just beyond those stood in, when the map has to be rebuilt from the log."""

from dataclasses import dataclass
from itertools import pairwise

from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.puzzles.questions.proof import bearings, named
from wtd_eval.puzzles.questions.question import GRID, Question, Solution


@dataclass(frozen=True)
class Unentered(Question):
    """Its depth is the number of doorways never used that lead to a room known in another way."""

    @property
    def prose(self) -> str:
        return (
            f"{GRID} Think of all the rooms that lie directly beyond a doorway of a room that you "
            "have stood in, this one included.\n"
            "How many of them have you never stood in? Count each room once, however many "
            "doorways lead to it."
        )

    def solve(self, known: KnownMap) -> Solution:
        rooms, walked = known.unentered, pairwise(room for room, _ in known.trail)
        used = {frozenset((one, two)) for one, two in walked if one != two}
        doorways = sum(map(len, known.links.values())) // 2
        steps = [
            *bearings(known),
            f"Of the rooms beyond those doorways, you never stood in {named(*rooms)}.",
        ]
        return Solution(len(rooms), steps, doorways - len(used) - len(rooms))
