"""How many rooms lie just beyond those stood in, when the map has to be rebuilt from the log."""

from dataclasses import dataclass
from itertools import pairwise

from wtd_eval.puzzles.questions.question import GRID, Question, Solution
from wtd_eval.puzzles.survey import Survey, named


@dataclass(frozen=True)
class Unentered(Question):
    """Its depth is the number of doorways never used that lead to a room known in another way."""

    @property
    def text(self) -> str:
        return (
            f"{GRID} Think of all the rooms that lie directly beyond a doorway of a room that you "
            "have stood in, this one included.\n"
            "How many of them have you never stood in? Count each room once, however many "
            "doorways lead to it."
        )

    def solve(self, survey: Survey) -> Solution:
        rooms, walked = survey.unentered, pairwise(room for room, _ in survey.trail)
        used = {frozenset((one, two)) for one, two in walked if one != two}
        doorways = sum(map(len, survey.links.values())) // 2
        steps = [
            *survey.bearings,
            f"Of the rooms beyond those doorways, you never stood in {named(*rooms)}.",
        ]
        return Solution(len(rooms), steps, doorways - len(used) - len(rooms))
