"""How many routes lead home within so many moves, without ever crossing themselves."""

from collections.abc import Iterator
from dataclasses import dataclass

from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Links, Room
from wtd_eval.puzzles.questions import tallies
from wtd_eval.puzzles.questions.question import WALKING, Question, Solution, bearings, named
from wtd_eval.puzzles.questions.tallies import Tally

_HERE, _HOME = 0, 1
_SHARES = 20
"""A proof divides the routes by how they begin, until no share is over one part in this many."""


@dataclass(frozen=True)
class Routes(Question):
    """Its depth is the number of cases to count: a junction, and those that are still of use.

    It is 0 if the limit lets nearly all the routes through, or nearly none.
    """

    unit = "routes"

    most_moves: int

    @property
    def prose(self) -> str:
        return (
            f"{WALKING}\n"
            "A route starts here, ends on reaching the entrance, and is never in any room twice. "
            "Two routes differ if their sequences of rooms differ. Never mind how many turns are "
            f"left. How many routes take at most {self.most_moves} moves?"
        )

    def solve(self, known: KnownMap) -> Solution | None:
        if known.here == known.home:
            return None
        network = _Network(known)
        free = (1 << len(network.junctions)) - 2
        by_length = tallies.counts(network.routes(_HERE, free))
        answer = sum(by_length[: self.most_moves + 1])
        if not sum(by_length) < 5 * answer < 4 * sum(by_length):
            return Solution(answer, [], 0)

        def shares(begun: str, junction: int, free: int, ways: Tally) -> Iterator[str]:
            routes = tallies.counts(ways * network.routes(junction, free))
            share = sum(routes[: self.most_moves + 1])
            if share > answer // _SHARES and junction != _HOME:
                for end, corridors in network.onward[junction].items():
                    if free >> end & 1:
                        yield from shares(
                            f"{begun}-{end + 1}", end, free ^ 1 << end, ways * corridors
                        )
            elif share:
                yield f"{begun}: {share}."

        steps = [
            *bearings(known),
            "No route enters a dead end. What is left is corridors between these junctions, from "
            "junction 1 here to junction 2 at the entrance. A corridor's moves are in brackets.",
            *(
                f"Junction {number + 1} is {named(room)}, with corridors to "
                f"{', '.join(f'{end + 1} [{moves}]' for end, moves in network.corridors[number])}."
                for number, room in enumerate(network.junctions)
            ),
            "By the junctions with which they begin, the routes that are short enough number:",
            *shares("1", _HERE, free, 1),
        ]
        return Solution(answer, steps, len(network.cases))


class _Network:
    """The junctions, numbered from here and then the entrance. A set of them is one bit each."""

    def __init__(self, known: KnownMap) -> None:
        ends = [known.here, known.home]
        links = _without_dead_ends(known.links, ends)
        self.junctions = ends + [it for it in links if len(links[it]) > 2 and it not in ends]
        numbers = {room: number for number, room in enumerate(self.junctions)}
        self.corridors = [
            sorted(_corridor(links, numbers, room, first) for first in links[room])
            for room in self.junctions
        ]
        self.onward = [
            {end: sum(tallies.one(moves) for to, moves in row if to == end) for end, _ in row}
            for row in self.corridors
        ]
        """For each two junctions, the corridors between them, by their length."""
        self.cases: dict[tuple[int, int], Tally] = {}
        self._around = [sum(1 << end for end in ends) for ends in self.onward]
        self._around[_HOME] = 0

    def routes(self, junction: int, free: int) -> Tally:
        """By their length, the routes from a junction that use only free junctions."""
        if junction == _HOME:
            return 1
        case = junction, (free := self._of_use(junction, free))
        if case not in self.cases:
            self.cases[case] = sum(
                self.routes(end, free ^ 1 << end) << moves * tallies.WIDTH
                for end, moves in self.corridors[junction]
                if free >> end & 1
            )
        return self.cases[case]

    def _of_use(self, junction: int, free: int) -> int:
        """The free junctions that can be reached from here, or none if the entrance cannot."""
        unreached = free
        edge = self._around[junction] & free
        while edge:
            bit = edge & -edge
            unreached ^= bit
            edge = (edge | self._around[bit.bit_length() - 1]) & unreached
        return 0 if unreached >> _HOME & 1 else free ^ unreached


def _without_dead_ends(links: Links, kept: list[Room]) -> Links:
    while dead := {room for room in links if len(links[room]) < 2 and room not in kept}:
        links = {
            room: [other for other in others if other not in dead]
            for room, others in links.items()
            if room not in dead
        }
    return links


def _corridor(links: Links, junctions: dict[Room, int], last: Room, room: Room) -> tuple[int, int]:
    """The junction at the end of the corridor that begins with this step, and the moves to it."""
    moves = 1
    while room not in junctions:
        last, room = room, next(other for other in links[room] if other != last)
        moves += 1
    return junctions[room], moves
