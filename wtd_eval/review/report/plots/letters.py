"""Puts the players' letters in a plot so that none hides another, each with a line to its point."""

from collections.abc import Sequence
from math import cos, dist, sin, tau

from matplotlib.axes import Axes

from wtd_eval.review.report.badges import Badge
from wtd_eval.review.report.plots.chart import letter

Point = tuple[float, float]
Marked = Sequence[tuple[Badge, Point]]

_ROOM = 16
"""The points between the centres of two letters."""


def letters_at_the_side(axes: Axes, ends: Marked) -> None:
    """In a column to the right of the axes, in the order of the lines' ends."""
    # From a line that stops short, a leader to the side would look like more of its figures.
    short = [it for it in ends if it[1][0] < axes.get_xlim()[1] - 0.8]
    letters_nearby(axes, short)
    room, floor = min(_ROOM, axes.bbox.height / len(ends)), 0.0
    # Of lines that end level, the first player's letter stands highest.
    rising = sorted((it for it in reversed(ends) if it not in short), key=lambda it: it[1][1])
    for rank, (badge, end) in enumerate(rising, 1):
        ceiling = axes.bbox.height - room * (len(rising) - rank)
        height = min(max(_in_points(axes, end)[1], floor), ceiling)
        _lead(axes, badge, end, (axes.bbox.width + 14, height))
        floor = height + room


def letters_nearby(axes: Axes, dots: Marked) -> None:
    """Each in the nearest free spot, or else in the freest."""
    points = [_in_points(axes, dot) for _, dot in dots]
    taken: list[Point] = []

    def clearance(spot: Point) -> float:
        to_letters = (dist(spot, other) for other in taken)
        return min(_ROOM, *to_letters, *(dist(spot, point) / 0.7 for point in points))

    for (badge, dot), (x, y) in zip(dots, points, strict=True):
        spots = (
            (x + distance * _ROOM * cos(angle), y + distance * _ROOM * sin(angle))
            for distance in (0.75, 1.1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6)
            for angle in (tau * step / 12 for step in (1, 11, 5, 7, 0, 6, 2, 10, 4, 8))
        )
        inside = ((x, y) for x, y in spots if 6 < x < axes.bbox.width and 4 < y < axes.bbox.height)
        taken.append(max(inside, key=clearance))
        _lead(axes, badge, dot, taken[-1])


def _in_points(axes: Axes, point: Point) -> Point:
    x, y = axes.transData.transform(point) - axes.bbox.min
    return x, y


def _lead(axes: Axes, badge: Badge, point: Point, spot: Point) -> None:
    line = {"arrowstyle": "-", "color": badge.colour, "lw": 0.6, "shrinkB": 0, "patchA": None}
    letter(axes, badge, point, xytext=spot, textcoords="axes points", arrowprops=line)
