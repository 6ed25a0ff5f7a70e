"""YOUR MAP: the grid in a code fence, and its key. It is drawn here, and read back here."""

from collections import defaultdict
from functools import cache, lru_cache

from wtd_eval.core.messages import Line
from wtd_eval.labyrinth.game.grid import OFFSETS, grid_of
from wtd_eval.labyrinth.game.terms import Direction, Heart, Mark
from wtd_eval.labyrinth.game.view import Chart
from wtd_eval.labyrinth.prompt.vocabulary import MARKS

_MARGIN = 3  # The width of the row numbers.
_FENCE = Line("fence", "```")
_MARKS = {box: mark for mark, (box, _) in MARKS.items()}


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
    # There is a cell for each room, and one between each two for a doorway.
    rows: dict[int, list[str]] = defaultdict((["   ", " "] * size).copy)
    for room, mark in marks:
        rows[room // size * 2][room % size * 2] = MARKS[mark][0]
    for room, directions in doorways:
        row, column = room // size * 2, room % size * 2
        for direction in directions:
            down, right = OFFSETS[direction]
            rows[row + down][column + right] = " │ " if down else "─"
    ruler, *lines = _blank(size)
    for row, cells in rows.items():
        lines[row] = (lines[row].ljust(_MARGIN) + "".join(cells)).rstrip()
    grid = Line("grid", "\n".join([ruler, *lines]))
    return (_FENCE, grid, _FENCE, *_key(frozenset([mark for _, mark in marks])))


@cache
def _blank(size: int) -> list[str]:
    ruler = "  " + " ".join(f"{column + 1:3}" for column in range(size))
    return [ruler, *("" if row % 2 else f"{row // 2 + 1:2}" for row in range(2 * size - 1))]


def read_chart(text: str, heart: Heart = Heart.ON_PLINTH) -> Chart | None:
    """The map that a text begins with, if any. Nobody has entered a plinth that has the Heart."""
    if not text.startswith(_FENCE.text):
        return None
    _, ruler, *lines = text.split("\n")
    grid = grid_of(len(ruler.split()))
    rows = [line[_MARGIN:].ljust(4 * grid.size) for line in lines]
    unentered = {Mark.UNENTERED, Mark.PLINTH} if heart is Heart.ON_PLINTH else {Mark.UNENTERED}
    marks, doorways = {}, {}
    for room in grid.rooms:
        row, middle = room // grid.size * 2, room % grid.size * 4 + 1
        box = rows[row][middle - 1 : middle + 2]
        if box in _MARKS:
            marks[room] = _MARKS[box]
        if box.startswith("[") and marks[room] not in unentered:
            doorways[room] = tuple(
                way
                for way, (down, right) in OFFSETS.items()
                if way in grid.neighbours[room] and rows[row + down][middle + 2 * right] != " "
            )
    return Chart(marks, doorways, grid.size)


@cache
def _key(shown: frozenset[Mark]) -> tuple[Line, ...]:
    return tuple(Line("key", key_line(mark)) for mark in MARKS if mark in shown)


def key_line(mark: Mark) -> str:
    """Round brackets mean something, so the key shows them. Square ones are just a box."""
    box, name = MARKS[mark]
    return f"{box.strip('[]')}  {name}"
