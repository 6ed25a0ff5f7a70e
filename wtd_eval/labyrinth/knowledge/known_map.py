"""What a careful reader of the messages knows of the labyrinth, with the map or without it."""

from collections.abc import Iterable
from functools import cached_property

from wtd_eval.labyrinth.game.senses import HAZARD_MARKS, HAZARD_TELLS, SEEN_MARKS
from wtd_eval.labyrinth.game.terms import Direction, Event, Hazard, Mark, Tell, Verb
from wtd_eval.labyrinth.game.view import Chart, Entry, Sight, View
from wtd_eval.labyrinth.knowledge.rooms import Room, beyond, room_at, shortest_way

MARKED = {mark: hazard for hazard, mark in (*HAZARD_MARKS.items(), *SEEN_MARKS.items())}
"""The hazard, or the lack of one, that a mark on the map stands for."""

_TOLD = {tell: hazard for hazard, tell in HAZARD_TELLS.items()}
_FAR_OFF = 1000


class KnownMap:
    """The rooms, doorways and hazards that a View makes certain.

    With no map, rooms are counted from the log's first, and afresh from a far-off row after each
    portal. So no known way need lead from `here` to `home`.
    """

    def __init__(self, view: View) -> None:
        self.view = view = _traceable(view)
        """Without the entries that cannot be placed."""
        self.here: Room = (0, 0)
        self.home: Room = self.here if view.log_is_whole else (-_FAR_OFF, 0)
        self.plinth: Room | None = None
        """Its room, if the map shows it and the player has yet to reach it."""
        self.trail: list[tuple[Room, Sight]] = []
        """Where the player stood at the log's opening, and after each action."""
        self.exits: dict[Room, dict[Direction, Room]] = {}
        """For each room stood in, the room through each of its doorways."""
        self.marks: dict[Room, Mark] = {}
        """What is fixed in each room stood in."""
        self.hazards: dict[Room, Hazard | None] = {}
        """What is in each room stood in or looked into, and each pit that the drafts prove."""
        if view.chart:
            self._copy(view.chart)
        self._follow_the_log()
        calm, drafts = self.clues_to(Tell.DRAFT)
        self.pitless = calm | {room for room, it in self.hazards.items() if it is not Hazard.PIT}
        """The rooms that a visit, a look or the lack of a draft proves to have no pit."""
        self._drafts = sorted(sorted(rooms - self.pitless) for rooms in drafts)
        self.hazards |= {rooms[0]: Hazard.PIT for rooms in self._drafts if len(rooms) == 1}

    @cached_property
    def links(self) -> dict[Room, list[Room]]:
        """The known doorways, seen from both sides. The rooms are in reading order."""
        links = {self.home: set[Room]()}
        for room, exits in self.exits.items():
            links.setdefault(room, set()).update(exits.values())
            for other in exits.values():
                links.setdefault(other, set()).add(room)
        return {room: sorted(links[room]) for room in sorted(links)}

    @property
    def unentered(self) -> list[Room]:
        """The rooms beyond the doorways of those stood in."""
        return [room for room, around in self.links.items() if around and room not in self.exits]

    @property
    def way_home(self) -> list[Room]:
        """The rooms along one shortest known way, where there is one."""
        return shortest_way(self.links, self.here, self.home)

    def through(self, direction: Direction) -> Room:
        return beyond(self.here, direction)

    def clues_to(self, tell: Tell) -> tuple[set[Room], set[frozenset[Room]]]:
        """The rooms that a tell never came from, and sets of which it came from at least one."""
        without, clues = set[Room](), set[frozenset[Room]]()
        for room, sight in self.trail:
            exits = self.exits[room]
            if tell in (sight.tells or ()):
                clues.add(frozenset(exits.values()))
                for way in sight.doorways:
                    if tell in (way.through or ()):
                        clues.add(frozenset([exits[way.direction]]))
                    elif way.through is not None:
                        without.add(exits[way.direction])
            elif sight.tells is not None:
                without.update(exits.values())
        return without, clues

    def pits_with(self, room: Room) -> set[Room]:
        """Some pits, this room among them, that would explain all that has been sensed."""
        pits = {room, *(it for it, hazard in self.hazards.items() if hazard is Hazard.PIT)}
        for suspects in self._drafts:
            if pits.isdisjoint(suspects):
                pits.add(max(suspects, key=lambda it: sum(it in d for d in self._drafts)))
        return pits

    def _copy(self, chart: Chart) -> None:
        """The map places the log's first room, and shows the rooms that a cut log does not."""
        view, size = self.view, chart.size
        found = {mark: number for number, mark in chart.marks.items()}
        # The player's own mark hides the entrance's.
        self.here = self.home = room_at(found.get(Mark.ENTRANCE, found[Mark.YOU]), size)
        if Mark.PLINTH in found and found[Mark.PLINTH] not in chart.doorways:
            self.plinth = room_at(found[Mark.PLINTH], size)
        if view.log_is_whole:
            return
        walked = (0, 0)
        for direction in filter(None, map(_step_of, view.log)):
            walked = beyond(walked, direction)
        row, column = room_at(found[Mark.YOU], size)
        self.here = row - walked[0], column - walked[1]
        for number, directions in chart.doorways.items():
            self._stand_in(room_at(number, size), chart.marks[number], directions)
        for number, mark in chart.marks.items():
            if mark is not Mark.UNENTERED:
                self.hazards[room_at(number, size)] = MARKED.get(mark)

    def _follow_the_log(self) -> None:
        self._note(self.view.opening)
        for entry in self.view.log:
            if entry.action.verb is Verb.ENTER:
                self.hazards[self.here] = None
                self.here = (_FAR_OFF * entry.turn, 0)
                if entry.landing is not None:
                    self.here = room_at(entry.landing, self.view.difficulty.size)
            elif direction := _step_of(entry):
                self.here = self.through(direction)
            if entry.sight:
                self._note(entry.sight)

    def _note(self, sight: Sight) -> None:
        here = self.here
        self.trail.append((here, sight))
        self._stand_in(here, sight.mark, (way.direction for way in sight.doorways))
        self.hazards[here] = MARKED.get(sight.mark)
        if sight.mark is Mark.ENTRANCE:
            self.home = here
        for way in sight.doorways:
            if way.through is not None:
                told = (_TOLD[tell] for tell in way.through if tell in _TOLD)
                self.hazards[self.through(way.direction)] = next(told, None)

    def _stand_in(self, room: Room, mark: Mark, doorways: Iterable[Direction]) -> None:
        self.marks[room] = mark
        if room not in self.exits:
            self.exits[room] = {direction: beyond(room, direction) for direction in doorways}


def _step_of(entry: Entry) -> Direction | None:
    """The doorway that an action took the player through, if any."""
    return entry.action.direction if Event.MOVED in entry.result.events else None


def _traceable(view: View) -> View:
    """In a cut log, the entries before a portal cannot be placed."""
    crossings = [place for place, entry in enumerate(view.log) if entry.action.verb is Verb.ENTER]
    if view.log_is_whole or not crossings:
        return view
    return view.with_last_entries(len(view.log) - crossings[-1])
