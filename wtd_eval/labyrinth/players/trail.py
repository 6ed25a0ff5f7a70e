"""Where the player stood at each entry of the log that it is shown."""

from wtd_eval.labyrinth.game.labyrinth import OFFSETS
from wtd_eval.labyrinth.game.rules import SIDE
from wtd_eval.labyrinth.game.terms import Direction, Event, Mark, Verb
from wtd_eval.labyrinth.game.view import Chart, Entry, View

STEPS = {direction: down * SIDE + right for direction, (down, right) in OFFSETS.items()}
"""What a step each way adds to a room's number."""


def step_of(entry: Entry) -> Direction | None:
    """The doorway that an action took the player through, if any."""
    return entry.action.direction if Event.MOVED in entry.result.events else None


def traceable(view: View) -> View:
    """The view without the entries that cannot be placed: in a cut log, those before a portal."""
    crossings = [place for place, entry in enumerate(view.log) if entry.action.verb is Verb.ENTER]
    if view.log_is_whole or not crossings:
        return view
    return view.with_last_entries(len(view.log) - crossings[-1])


def first_room(view: View, chart: Chart) -> int:
    """The room of a traceable view's opening. A cut log is traced back from the player."""
    if view.log_is_whole:
        return entrance_on(chart)
    walked = sum(STEPS[direction] for entry in view.log if (direction := step_of(entry)))
    return next(room for room, mark in chart.marks.items() if mark is Mark.YOU) - walked


def entrance_on(chart: Chart) -> int:
    """The player's own mark hides the entrance's."""
    rooms = {mark: room for room, mark in chart.marks.items()}
    return rooms.get(Mark.ENTRANCE, rooms[Mark.YOU])


def marked_plinth(view: View) -> int | None:
    """The plinth's room, if the map shows it and the player has yet to reach it."""
    if chart := view.chart:
        for room, mark in chart.marks.items():
            if mark is Mark.PLINTH and room not in chart.doorways:
                return room
    return None
