"""Each player's letter and colour, and where letters go in a plot so that none hides another."""

from collections.abc import Mapping, Sequence
from itertools import count, cycle, product
from math import cos, hypot, sin, tau
from string import ascii_uppercase
from typing import NamedTuple

from wtd_eval.review.report.findings import Report

# White letters can be read on each, and neighbours differ most.
_COLOURS = (
    *("#a35a00", "#2166ac", "#b02664", "#2b7a47", "#6b46a8", "#0c7078", "#b5341f"),
    *("#66690f", "#3b3f9e", "#8a2b8f", "#7a4a2a", "#1178a0", "#c0294b", "#3f7d12"),
    *("#4d5b7c", "#8a6d00", "#005f4b", "#7b1f2e", "#5b5bd6", "#965a78"),
)
_GREY = "#6b645a"
_LABEL_WIDTH, _LABEL_HEIGHT = 0.07, 0.085
"""The room that a letter needs, as shares of a plot on a phone."""


class Badge(NamedTuple):
    """How one player is drawn, wherever it appears in the report."""

    letter: str
    colour: str
    dash: int
    """0 for a model's solid line. Each reference player has another."""


Badges = Mapping[str, Badge]
"""By the player's label."""


class Point(NamedTuple):
    x: float
    y: float


def badges(report: Report) -> Badges:
    """Models get A, B, C and so on. A reference player gets its small initial."""
    rows = {row.label: row for group in report.groups for row in group.standings}.values()
    letters = ("".join(it) for size in count(1) for it in product(ascii_uppercase, repeat=size))
    colours, dashes = cycle(_COLOURS), cycle((1, 2, 3))
    return {
        row.label: Badge(row.model.removeprefix("wtd/")[0], _GREY, next(dashes))
        if row.reference
        else Badge(next(letters), next(colours), 0)
        for row in rows
    }


def stack_labels(heights: Sequence[float]) -> list[float]:
    """Heights from 0 to 1, moved just enough that a letter fits at each. Their order is kept."""
    order = sorted(range(len(heights)), key=lambda place: (heights[place], -place))
    room = min(_LABEL_HEIGHT, 1 / max(len(heights) - 1, 1))
    moved, floor = list(heights), 0.0
    for rank, place in enumerate(order):
        ceiling = 1 - room * (len(order) - 1 - rank)
        moved[place] = min(max(heights[place], floor), ceiling)
        floor = moved[place] + room
    return moved


def spread_labels(points: Sequence[Point]) -> list[Point]:
    """For each point in the unit square, the nearest free spot for its letter."""
    labels: list[Point] = []

    def clearance(spot: Point) -> float:
        to_labels = (_distance(spot, label) for label in labels)
        return min([1.0, *to_labels, *(_distance(spot, point) / 0.7 for point in points)])

    for x, y in points:
        spots = (
            Point(x + reach * _LABEL_WIDTH * cos(angle), y + reach * _LABEL_HEIGHT * sin(angle))
            for reach in (0.75, 1.1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6)
            for angle in (tau * step / 12 for step in (1, 11, 5, 7, 0, 6, 2, 10, 4, 8))
        )
        labels.append(max((it for it in spots if 0.03 <= min(it) <= max(it) <= 1), key=clearance))
    return labels


def _distance(a: Point, b: Point) -> float:
    return hypot((a.x - b.x) / _LABEL_WIDTH, (a.y - b.y) / _LABEL_HEIGHT)
