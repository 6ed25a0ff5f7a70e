"""The fewest moves to the entrance, by way of some named rooms."""

import re
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Self

from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room, across_the_grid
from wtd_eval.labyrinth.knowledge.routes import distances, shortest_way
from wtd_eval.puzzles.questions.proof import bearings, named
from wtd_eval.puzzles.questions.question import WALKING, Question, Solution


@dataclass(frozen=True)
class Tour(Question):
    """Its depth is the number of moves that the walls add to the tour."""

    unit = "moves"

    stops: tuple[Room, ...]

    @property
    def prose(self) -> str:
        return (
            f"{WALKING}\n"
            f"You must visit each of these rooms, given as (row,column): {named(*self.stops)}. "
            "You may take them in any order, and pass through any room, the entrance included, "
            "as often as you like, whatever turns are left. What is the fewest moves in which you "
            "can start from here, visit them all, and end in the entrance?"
        )

    @classmethod
    def _guess(cls, text: str) -> Self:
        found = re.findall(r"\((\d+),(\d+)\)", text)
        return cls(tuple((int(row), int(column)) for row, column in found))

    def solve(self, known: KnownMap) -> Solution:
        apart = {room: distances(known.links, room) for room in (known.here, *self.stops)}
        orders = ([known.here, *order, known.home] for order in permutations(self.stops))
        moves, best = min((sum(apart[a][b] for a, b in pairwise(it)), it) for it in orders)
        ends = (*self.stops, known.home)
        steps = [
            *bearings(known),
            f"The fewest moves to {named(*ends)}, in that order, are:",
            *(
                f"From {named(room)}: {', '.join(str(apart[room][end]) for end in ends)}."
                for room in apart
            ),
            "Of all the orders of the visits, none adds up to less than this one:",
            *(
                f"{apart[a][b]} to {named(b)}, by {named(*shortest_way(known.links, a, b))}."
                for a, b in pairwise(best)
            ),
        ]
        straight = sum(across_the_grid(a, b) for a, b in pairwise(best))
        return Solution(moves, steps, moves - straight)
