"""What a careful reader of the log knows of the labyrinth, with the map or without it."""

from collections.abc import Callable
from heapq import heappop, heappush

from wtd_eval.labyrinth.game.senses import HAZARD_MARKS, HAZARD_TELLS, SEEN_MARKS
from wtd_eval.labyrinth.game.terms import Direction, Hazard, Mark, Tell, Verb
from wtd_eval.labyrinth.game.view import Chart, Sight, View
from wtd_eval.labyrinth.players.trail import STEPS, entrance_on, first_room, step_of, traceable

MARKED = {mark: hazard for hazard, mark in (*HAZARD_MARKS.items(), *SEEN_MARKS.items())}
"""The hazard, or the lack of one, that a mark on the map stands for."""

_TOLD = {tell: hazard for hazard, tell in HAZARD_TELLS.items()}
_FAR_OFF = 1000


class Atlas:
    """The rooms that the player knows of, numbered as on the map.

    With no map they are counted from the log's first room, which is 0, and afresh from a far-off
    number after each portal. So no known way may lead from `here` to `home`.
    """

    def __init__(self, view: View) -> None:
        view = traceable(view)
        self.here = first_room(view, view.chart) if view.chart else 0
        self.home = self.here if view.log_is_whole else -_FAR_OFF
        self.exits: dict[int, dict[Direction, int]] = {}
        """For each room stood in, the room through each of its doorways."""
        self.hazards: dict[int, Hazard | None] = {}
        """What is in each room stood in or looked into, and each pit that the drafts prove."""
        self.pitless: set[int] = set()
        self._drafty: set[int] = set()
        if view.chart and not view.log_is_whole:
            self._copy(view.chart)
        self._note(view.opening)
        for entry in view.log:
            if entry.action.verb is Verb.ENTER:
                self.hazards[self.here] = None
                self.here = _FAR_OFF * entry.turn if entry.landing is None else entry.landing
            elif direction := step_of(entry):
                self.here += STEPS[direction]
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
                for other in ways.get(room, set()) - costs.keys():
                    heappush(queue, (paid + cost(other), other))
        return costs

    def _copy(self, chart: Chart) -> None:
        """The map still shows the rooms that the log no longer does."""
        self.home = entrance_on(chart)
        for room, directions in chart.doorways.items():
            self.exits[room] = {direction: room + STEPS[direction] for direction in directions}
        for room, mark in chart.marks.items():
            if mark is not Mark.UNENTERED:
                self.hazards[room] = MARKED.get(mark)

    def _note(self, sight: Sight) -> None:
        here = self.here
        exits = {way.direction: here + STEPS[way.direction] for way in sight.doorways}
        self.exits[here] = exits
        self.hazards[here] = MARKED.get(sight.mark)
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
