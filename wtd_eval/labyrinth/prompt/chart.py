"""YOUR MAP: the grid in a code fence, and its key."""

from functools import cache

from wtd_eval.core.messages import Line
from wtd_eval.labyrinth.game.labyrinth import ROOMS
from wtd_eval.labyrinth.game.rules import SIDE
from wtd_eval.labyrinth.game.terms import Direction, Mark
from wtd_eval.labyrinth.game.view import Chart
from wtd_eval.labyrinth.prompt.vocabulary import MARKS

# The canvas has a cell for each room, and one between each two for a doorway.
WIDTH = 2 * SIDE
DOORWAYS = {
    Direction.NORTH: (-WIDTH, " │ "),
    Direction.EAST: (1, "─"),
    Direction.SOUTH: (WIDTH, " │ "),
    Direction.WEST: (-1, "─"),
}
CELLS = [room // SIDE * 2 * WIDTH + room % SIDE * 2 for room in ROOMS]
MARGINS = [f"{row // 2 + 1:2} " if row % 2 == 0 else "   " for row in range(2 * SIDE - 1)]

_BLANK = ["   ", " "] * SIDE * len(MARGINS)
_BLANK_ROWS = [margin.rstrip() for margin in MARGINS]
_RULER = "  " + "".join(f"{column + 1:3} " for column in range(SIDE)).rstrip()
_FENCE = Line("fence", "```")


def drawn(chart: Chart | None) -> tuple[Line, ...]:
    if chart is None:
        return (Line("withheld", "The map is withheld at this difficulty."),)
    canvas = _BLANK.copy()
    for room, mark in chart.marks.items():
        canvas[CELLS[room]] = MARKS[mark][0]
    for room, directions in chart.doorways.items():
        for direction in directions:
            offset, line = DOORWAYS[direction]
            canvas[CELLS[room] + offset] = line
    rows = _BLANK_ROWS.copy()
    first_row, last_row = CELLS[min(chart.marks)] // WIDTH, CELLS[max(chart.marks)] // WIDTH
    for row in range(first_row, last_row + 1):
        rows[row] = (MARGINS[row] + "".join(canvas[row * WIDTH : (row + 1) * WIDTH])).rstrip()
    grid = Line("grid", "\n".join([_RULER, *rows]))
    return (_FENCE, grid, _FENCE, *_key(frozenset(chart.marks.values())))


@cache
def _key(shown: frozenset[Mark]) -> tuple[Line, ...]:
    return tuple(Line("key", key_line(mark)) for mark in MARKS if mark in shown)


def key_line(mark: Mark) -> str:
    """Round brackets mean something, so the key shows them. Square ones are just a box."""
    box, name = MARKS[mark]
    return f"{box.strip('[]')}  {name}"
