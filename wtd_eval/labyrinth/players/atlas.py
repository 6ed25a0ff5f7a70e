"""What a careful reader of the log knows of the labyrinth, with the map or without it."""

from collections.abc import Callable
from heapq import heappop, heappush

from wtd_eval.labyrinth.game.labyrinth import OFFSETS
from wtd_eval.labyrinth.game.rules import SIDE
from wtd_eval.labyrinth.game.senses import HAZARD_MARKS, HAZARD_TELLS
from wtd_eval.labyrinth.game.terms import Direction, Event, Hazard, Mark, Tell, Verb
from wtd_eval.labyrinth.game.view import Sight, View

STEPS = {direction: down * SIDE + right for direction, (down, right) in OFFSETS.items()}

_MARKED = {mark: hazard for hazard, mark in HAZARD_MARKS.items()}
_TOLD = {tell: hazard for hazard, tell in HAZARD_TELLS.items()}


class Atlas:
    """Rooms are numbered as on the map. Where it is withheld they are reckoned from the entrance,
    which is 0, and afresh from a far-off number after each portal.
    """

    def __init__(self, view: View) -> None:
        self.home = self.here = _entrance(view)
        self.exits: dict[int, dict[Direction, int]] = {}
        """Of each room stood in."""
        self.hazards: dict[int, Hazard | None] = {}
        """Of each room stood in or looked into, and each pit that the drafts prove."""
        self.pitless: set[int] = set()
        self._drafty: set[int] = set()
        self._note(view.opening)
        for entry in view.log:
            if entry.action.verb is Verb.ENTER:
                self.hazards[self.here] = None
                self.here = 1000 * entry.turn if entry.landing is None else entry.landing
            elif entry.action.direction and Event.MOVED in entry.result.events:
                self.here += STEPS[entry.action.direction]
            if entry.sight:
                self._note(entry.sight)
        self.pitless |= {room for room, it in self.hazards.items() if it is not Hazard.PIT}
        for room in self._drafty:
            suspects = set(self.exits[room].values()) - self.pitless
            if len(suspects) == 1:
                self.hazards[suspects.pop()] = Hazard.PIT

    def through(self, direction: Direction) -> int:
        return self.exits[self.here][direction]

    def costs_from(
        self, start: int, cost: Callable[[int], float] = lambda _: 1
    ) -> dict[int, float]:
        """The cheapest way by known doorways to each room, paying `cost` for each room entered."""
        ways = {room: set(exits.values()) for room, exits in self.exits.items()}
        for room, exits in self.exits.items():
            for other in exits.values():
                ways.setdefault(other, set()).add(room)
        costs: dict[int, float] = {}
        queue = [(0.0, start)]
        while queue:
            paid, room = heappop(queue)
            if room not in costs:
                costs[room] = paid
                for other in ways[room] - costs.keys():
                    heappush(queue, (paid + cost(other), other))
        return costs

    def _note(self, sight: Sight) -> None:
        here = self.here
        exits = {way.direction: here + STEPS[way.direction] for way in sight.doorways}
        self.exits[here] = exits
        self.hazards[here] = _MARKED.get(sight.mark)
        if sight.mark is Mark.ENTRANCE:
            self.home = here
        if sight.tells is None:
            return
        if Tell.DRAFT in sight.tells:
            self._drafty.add(here)
        else:
            self.pitless.update(exits.values())
        for way in sight.doorways:
            if way.through is not None:
                told = (_TOLD[tell] for tell in way.through if tell in _TOLD)
                self.hazards[exits[way.direction]] = next(told, None)


def _entrance(view: View) -> int:
    if view.chart is None:
        return 0
    rooms = {mark: room for room, mark in view.chart.marks.items()}
    return rooms.get(Mark.ENTRANCE, rooms[Mark.YOU])
