"""YOUR MAP: the grid in a code fence, and its key. It is drawn here, and read back here."""

from functools import cache, lru_cache

from wtd_eval.core.messages import Line
from wtd_eval.labyrinth.game.grid import OFFSETS, grid_of
from wtd_eval.labyrinth.game.terms import Direction, Heart, Mark
from wtd_eval.labyrinth.game.view import Chart
from wtd_eval.labyrinth.prompt.vocabulary import MARKS

MARGIN = 3
"""The width of the row numbers."""

_FENCE = Line("fence", "```")
_MARKS = {box: mark for mark, (box, _) in MARKS.items()}


class _Canvas:
    """The drawing as a list of cells: one for each room, and one between each two for a doorway."""

    def __init__(self, size: int) -> None:
        self.width = width = 2 * size
        self.cells = [room // size * 2 * width + room % size * 2 for room in grid_of(size).rooms]
        self.doorways = {
            direction: (down * width + right, " │ " if down else "─")
            for direction, (down, right) in OFFSETS.items()
        }
        self.margins = [f"{row // 2 + 1:2} " if row % 2 == 0 else "   " for row in range(width - 1)]
        self.blank = ["   ", " "] * size * len(self.margins)
        self.blank_rows = [margin.rstrip() for margin in self.margins]
        self.ruler = "  " + "".join(f"{column + 1:3} " for column in range(size)).rstrip()


_canvas = cache(_Canvas)


def drawn(chart: Chart | None) -> tuple[Line, ...]:
    if chart is None:
        return ()
    return _drawn(tuple(chart.marks.items()), tuple(chart.doorways.items()), chart.size)


@lru_cache(maxsize=64)  # Most actions leave the map as it was.
def _drawn(
    marks: tuple[tuple[int, Mark], ...],
    doorways: tuple[tuple[int, tuple[Direction, ...]], ...],
    size: int,
) -> tuple[Line, ...]:
    canvas = _canvas(size)
    drawing, cells, width = canvas.blank.copy(), canvas.cells, canvas.width
    for room, mark in marks:
        drawing[cells[room]] = MARKS[mark][0]
    for room, directions in doorways:
        for direction in directions:
            offset, line = canvas.doorways[direction]
            drawing[cells[room] + offset] = line
    rows = canvas.blank_rows.copy()
    for row in range(cells[min(marks)[0]] // width, cells[max(marks)[0]] // width + 1):
        text = "".join(drawing[row * width : (row + 1) * width])
        rows[row] = (canvas.margins[row] + text).rstrip()
    grid = Line("grid", "\n".join([canvas.ruler, *rows]))
    return (_FENCE, grid, _FENCE, *_key(frozenset([mark for _, mark in marks])))


def read_chart(text: str, heart: Heart = Heart.ON_PLINTH) -> Chart | None:
    """The map that a text begins with, if any. Nobody has entered a plinth that has the Heart."""
    if not text.startswith(_FENCE.text):
        return None
    _, ruler, *rows = text.split("\n")
    grid = grid_of(len(ruler.split()))
    canvas = _canvas(grid.size)
    drawing = [
        cell
        for row in (row[MARGIN:].ljust(4 * grid.size) for row in rows[: len(canvas.margins)])
        for start in range(0, 4 * grid.size, 4)
        for cell in (row[start : start + 3], row[start + 3])
    ]
    boxes = {room: drawing[canvas.cells[room]] for room in grid.rooms}
    marks = {room: _MARKS[box] for room, box in boxes.items() if box in _MARKS}
    unentered = {Mark.UNENTERED, Mark.PLINTH} if heart is Heart.ON_PLINTH else {Mark.UNENTERED}

    def doorways(room: int) -> tuple[Direction, ...]:
        ways = grid.neighbours[room]
        return tuple(
            it for it in ways if drawing[canvas.cells[room] + canvas.doorways[it][0]].strip()
        )

    entered = (it for it in marks if boxes[it].startswith("[") and marks[it] not in unentered)
    return Chart(marks, {room: doorways(room) for room in entered}, grid.size)


@cache
def _key(shown: frozenset[Mark]) -> tuple[Line, ...]:
    return tuple(Line("key", key_line(mark)) for mark in MARKS if mark in shown)


def key_line(mark: Mark) -> str:
    """Round brackets mean something, so the key shows them. Square ones are just a box."""
    box, name = MARKS[mark]
    return f"{box.strip('[]')}  {name}"
