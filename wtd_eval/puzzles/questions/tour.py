"""The fewest moves to the entrance, by way of some named rooms."""

import re
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Self

from wtd_eval.puzzles.questions.question import WALKING, Question, Solution
from wtd_eval.puzzles.survey import Room, Survey, distances, named, shortest_way


@dataclass(frozen=True)
class Tour(Question):
    """Its depth is the number of moves that the walls add to the tour."""

    stops: tuple[Room, ...]

    @property
    def text(self) -> str:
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

    def solve(self, survey: Survey) -> Solution:
        apart = {room: distances(survey.links, room) for room in (survey.here, *self.stops)}
        orders = ([survey.here, *order, survey.home] for order in permutations(self.stops))
        moves, best = min((sum(apart[a][b] for a, b in pairwise(it)), it) for it in orders)
        ends = (*self.stops, survey.home)
        steps = [
            *survey.bearings,
            f"The fewest moves to {named(*ends)}, in that order, are:",
            *(
                f"From {named(room)}: {', '.join(str(apart[room][end]) for end in ends)}."
                for room in apart
            ),
            "Of all the orders of the visits, none adds up to less than this one:",
            *(
                f"{apart[a][b]} to {named(b)}, by {named(*shortest_way(survey.links, a, b))}."
                for a, b in pairwise(best)
            ),
        ]
        straight = sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(best))
        return Solution(moves, steps, moves - straight)
