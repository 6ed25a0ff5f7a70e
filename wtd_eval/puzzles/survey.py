"""What a View tells of the labyrinth's rooms and doorways. Every proof starts from this."""

from collections.abc import Iterable, Mapping

from wtd_eval.labyrinth.game.labyrinth import OFFSETS
from wtd_eval.labyrinth.game.rules import SIDE
from wtd_eval.labyrinth.game.terms import Direction, Event, Mark
from wtd_eval.labyrinth.game.view import Chart, Sight, View

Room = tuple[int, int]
"""A row and a column, as the map numbers them. With no map, the entrance is (0, 0)."""
Links = Mapping[Room, list[Room]]
"""For each room, the rooms that a doorway joins it to."""


class Survey:
    """The view must be of a run that crossed no portal, and show its map or its whole log."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.marks: dict[Room, Mark] = {}
        """What is in each room that the player has stood in."""
        self.links: dict[Room, list[Room]] = {}
        """The known doorways: those of the rooms stood in, seen from both sides."""
        self.trail: list[tuple[Room, Sight]] = []
        """Where the player stood before turn 1 and after each action, if the log is shown."""
        self.home = self.here = (0, 0)
        if view.chart:
            self._copy(view.chart)
        if view.log_is_whole:
            self._follow_the_log()
        self.marks[self.here] = view.sight.mark
        self.links = {room: sorted(set(others)) for room, others in sorted(self.links.items())}

    @property
    def unentered(self) -> list[Room]:
        return [room for room in self.links if room not in self.marks]

    @property
    def turns_left(self) -> int:
        """The present turn is one of them."""
        return self.view.difficulty.turns - self.view.turn + 1

    @property
    def naming(self) -> str:
        """The sentence with which a proof explains its names for rooms."""
        if self.view.chart:
            return "Rooms are written as (row,column)."
        return "Rooms are written as (rows south,columns east) of the entrance, which is (0,0)."

    @property
    def bearings(self) -> list[str]:
        """The first steps of a proof about routes. With no map, they rebuild it from the log."""
        ends = f"You are in {named(self.here)}, and the entrance is {named(self.home)}."
        if self.view.chart:
            return [ends]
        rooms = ", ".join(
            f"{named(room)} {''.join(way.direction[0].upper() for way in sight.doorways)}"
            for room, sight in dict(self.trail).items()
        )
        return [f"By the log, you have stood in these rooms, with these doorways: {rooms}.", ends]

    def _copy(self, chart: Chart) -> None:
        found = {mark: room_at(number) for number, mark in chart.marks.items()}
        self.here = found[Mark.YOU]
        self.home = found.get(Mark.ENTRANCE, self.here)
        for number, directions in chart.doorways.items():
            self._note(room_at(number), chart.marks[number], directions)

    def _follow_the_log(self) -> None:
        self.here = self.home
        self.trail.append((self.here, self.view.opening))
        for entry in self.view.log:
            assert entry.sight
            if Event.MOVED in entry.result.events and entry.action.direction:
                self.here = beyond(self.here, entry.action.direction)
            self.trail.append((self.here, entry.sight))
        for room, sight in dict(self.trail).items():
            self._note(room, sight.mark, (doorway.direction for doorway in sight.doorways))

    def _note(self, room: Room, mark: Mark, directions: Iterable[Direction]) -> None:
        self.marks[room] = mark
        for direction in directions:
            other = beyond(room, direction)
            self.links.setdefault(room, []).append(other)
            self.links.setdefault(other, []).append(room)


def room_at(number: int) -> Room:
    """The room that the engine knows by this number."""
    return number // SIDE + 1, number % SIDE + 1


def beyond(room: Room, direction: Direction) -> Room:
    down, right = OFFSETS[direction]
    return room[0] + down, room[1] + right


def direction_to(room: Room, neighbour: Room) -> Direction:
    return next(direction for direction in Direction if beyond(room, direction) == neighbour)


def distances(links: Links, start: Room) -> dict[Room, int]:
    """The fewest moves to each room that can be reached, nearest first."""
    moves, queue = {start: 0}, [start]
    for room in queue:
        for other in links[room]:
            if other not in moves:
                moves[other] = moves[room] + 1
                queue.append(other)
    return moves


def shortest_way(links: Links, start: Room, end: Room) -> list[Room]:
    """The rooms along one shortest way, with both its ends."""
    moves, way = distances(links, end), [start]
    while way[-1] != end:
        way.append(min(links[way[-1]], key=moves.__getitem__))
    return way


def named(*rooms: Room) -> str:
    return " ".join(f"({row},{column})" for row, column in rooms)
