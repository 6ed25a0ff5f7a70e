"""Questions about the known doorways: the only way home, a tour, and the rooms just beyond."""

from dataclasses import dataclass
from itertools import pairwise, permutations

from wtd_eval.labyrinth.game.terms import Direction
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import (
    Room,
    across_the_grid,
    direction_to,
    distances,
    shortest_way,
)
from wtd_eval.puzzles.questions.question import GRID, WALKING, Question, Solution, bearings, named

_DIGITS = {direction: str(digit) for digit, direction in enumerate(Direction, 1)}


class OnlyWay(Question):
    """Its depth is the number of moves. It is asked only where they use up the turns."""

    unit = ""
    is_route = True
    prose = (
        f"{WALKING}\n"
        "Exactly one way takes you from here to the entrance before the turns run out. What is it? "
        "Write its moves in order as the digits of one number: "
        f"{', '.join(f'{digit} for {direction}' for direction, digit in _DIGITS.items())}. "
        "For example, west and then north would be 41."
    )

    def solve(self, known: KnownMap) -> Solution | None:
        view, moves = known.view, distances(known.links, known.home)
        if moves[known.here] != view.turns_left:
            return None
        steps = [
            *bearings(known),
            f"It is turn {view.turn} of {view.difficulty.turns}, which leaves "
            f"{view.turns_left} moves.",
        ]
        digits = ""
        for room in known.way_home[:-1]:
            ways = {direction_to(room, other): moves[other] + 1 for other in known.links[room]}
            in_time, *as_quick = (way for way in ways if ways[way] == moves[room])
            if as_quick:
                return None
            digits += _DIGITS[in_time]
            steps.append(
                f"From {named(room)}, the moves of the shortest known way by each doorway are: "
                f"{', '.join(f'{way} {ways[way]}' for way in ways)}. Only {in_time} is in time."
            )
        return Solution(int(digits), steps, len(digits))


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


class Unentered(Question):
    """Its depth is the number of doorways never used that lead to a room known in another way."""

    prose = (
        f"{GRID} Think of all the rooms that lie directly beyond a doorway of a room that you have "
        "stood in, this one included.\n"
        "How many of them have you never stood in? Count each room once, however many doorways "
        "lead to it."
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
