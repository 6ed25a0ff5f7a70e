"""How many routes lead home without ever crossing themselves."""

from collections.abc import Iterator
from dataclasses import dataclass

from wtd_eval.labyrinth.puzzles.questions.question import WALKING, Question, Solution
from wtd_eval.labyrinth.puzzles.survey import Links, Room, Survey, named

_SHARES = 20
"""A proof divides the routes by how they begin, until no share is over one part in this many."""


@dataclass(frozen=True)
class Routes(Question):
    """Its depth is the number of cases to count: a junction, and those that are still of use."""

    @property
    def text(self) -> str:
        return (
            f"{WALKING}\n"
            "A route starts here, ends on reaching the entrance, and is never in any room twice. "
            "It may be of any length, whatever turns are left. Two routes differ if their "
            "sequences of rooms differ. How many routes are there?"
        )

    def solve(self, survey: Survey) -> Solution | None:
        if survey.here == survey.home:
            return None
        network = _Network(survey)
        routes = network.count(0, network.everywhere - 1)
        steps = [
            *survey.bearings,
            "No route enters a dead end. What is left is corridors between these junctions, from "
            "junction 1 here to junction 2 at the entrance:",
            *(
                f"Junction {number + 1} is {named(room)}, with corridors to "
                f"{', '.join(str(end + 1) for end in network.corridors[number])}."
                for number, room in enumerate(network.junctions)
            ),
            "Two corridors between the same junctions make different routes. By the junctions "
            "with which they begin, the routes number:",
            *network.shares("1", 0, network.everywhere - 1, 1, routes // _SHARES),
        ]
        return Solution(routes, steps, len(network.cases))


class _Network:
    """The junctions, numbered from here and then the entrance. A set of them is one bit each."""

    def __init__(self, survey: Survey) -> None:
        ends = [survey.here, survey.home]
        links = _without_dead_ends(survey.links, ends)
        self.junctions = ends + [it for it in links if len(links[it]) > 2 and it not in ends]
        numbers = {room: number for number, room in enumerate(self.junctions)}
        self.corridors = [
            sorted(numbers[_far_end(links, numbers, room, first)] for first in links[room])
            for room in self.junctions
        ]
        self.everywhere = (1 << len(self.junctions)) - 1
        self.cases: dict[tuple[int, int], int] = {}
        self._around = [sum(1 << end for end in set(ends)) for ends in self.corridors]

    def count(self, junction: int, free: int) -> int:
        """The routes from a junction to the entrance that use only free junctions."""
        if junction == 1:
            return 1
        case = junction, (free := self._of_use(junction, free))
        if case not in self.cases:
            onward = (end for end in self.corridors[junction] if free >> end & 1)
            self.cases[case] = sum(self.count(end, free ^ 1 << end) for end in onward)
        return self.cases[case]

    def shares(self, begun: str, junction: int, free: int, ways: int, most: int) -> Iterator[str]:
        """`ways` is the number of choices of corridor that the beginning stands for."""
        if (routes := ways * self.count(junction, free)) > most and junction != 1:
            ends = self.corridors[junction]
            for end in sorted({end for end in ends if free >> end & 1}):
                more = ways * ends.count(end)
                yield from self.shares(f"{begun}-{end + 1}", end, free ^ 1 << end, more, most)
        elif routes:
            yield f"{begun}: {routes}."

    def _of_use(self, junction: int, free: int) -> int:
        """The free junctions that can be reached from here, or none if the entrance cannot."""
        reached = 0
        edge = self._around[junction] & free
        while edge:
            bit = edge & -edge
            reached |= bit
            edge = (edge | self._around[bit.bit_length() - 1] * (bit != 2)) & free & ~reached
        return reached if reached & 2 else 0


def _without_dead_ends(links: Links, kept: list[Room]) -> Links:
    while dead := {room for room in links if len(links[room]) < 2 and room not in kept}:
        links = {
            room: [other for other in others if other not in dead]
            for room, others in links.items()
            if room not in dead
        }
    return links


def _far_end(links: Links, junctions: dict[Room, int], last: Room, room: Room) -> Room:
    """The junction at the end of the corridor that begins with this step."""
    while room not in junctions:
        last, room = room, next(other for other in links[room] if other != last)
    return room
