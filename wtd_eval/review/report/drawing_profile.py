"""The skill profile, drawn with Matplotlib: a column for each model, and a row for each skill.

A figure is one sheet, measured in inches from its top left corner.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from textwrap import fill
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.textpath import TextPath

from wtd_eval.core.terminal import printable
from wtd_eval.review.report import words
from wtd_eval.review.report.drawing import FAINT, INK, MUTED, name
from wtd_eval.review.report.findings import Standing
from wtd_eval.review.report.layout import Badges
from wtd_eval.review.report.plots import ProfilePlot, Track

_MOST_COLUMNS, _MOST_PLAYERS = 3, 6
_WIDTH, _GUTTER = 8.0, 0.4
_SKILL_HEIGHT, _HEADING_HEIGHT, _KEY_HEIGHT = 0.5, 0.95, 0.62
_GLOW = "#fbefd3"
_MARKS: dict[str, dict[str, Any]] = {
    "tick": {"marker": "|", "ms": 15, "mew": 1.7, "color": INK, "ls": ""},
    "triangle": {"marker": "^", "ms": 5.5, "mew": 0, "color": MUTED, "ls": ""},
    "diamond": {"marker": "D", "ms": 4, "mew": 0.8, "color": MUTED, "mfc": "white", "ls": ""},
}


class _Column(NamedTuple):
    row: Standing
    colour: str
    left: float
    width: float

    def x(self, place: float) -> float:
        return self.left + place * self.width


def profiles(plot: ProfilePlot, badge_of: Badges) -> Iterator[Figure]:
    """As many figures as it takes for each to fit a page."""
    for start in range(0, len(plot.players), _MOST_PLAYERS):
        yield _figure(replace(plot, players=plot.players[start : start + _MOST_PLAYERS]), badge_of)


def _figure(plot: ProfilePlot, badge_of: Badges) -> Figure:
    across, alone = min(len(plot.players), _MOST_COLUMNS), len(plot.players) == 1
    labels = _labels_width(plot, "99.9%" if alone else "…")
    pitch = max((_WIDTH - labels + _GUTTER / 2) / across, 1.9)
    block = _HEADING_HEIGHT + _SKILL_HEIGHT * len(plot.panel.skills)
    width = labels + pitch * across - _GUTTER / 2
    height = block * ceil(len(plot.players) / across) + _KEY_HEIGHT
    figure = Figure((width, height))
    sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    sheet.set_axis_off()
    for place, (row, tracks) in enumerate(plot.players):
        left = labels + place % across * pitch
        column = _Column(row, badge_of[row.label].colour, left, pitch - _GUTTER)
        top = place // across * block + _HEADING_HEIGHT
        if alone:
            _title(sheet, row)
        else:
            _heading(sheet, column, top, tracks)
        for number, track in enumerate(tracks):
            y = top + (number + 0.5) * _SKILL_HEIGHT
            if track.skill.key == row.weakness:
                _glow(sheet, 0.06 if alone else left - 0.08, column.x(1) + 0.08, y)
            if place % across == 0:
                _label(sheet, y, track, row if alone else None)
            _track(sheet, column, y, track, plot.shapes)
        if place >= len(plot.players) - across:
            foot = top + len(tracks) * _SKILL_HEIGHT + 0.1
            sheet.text(left, foot, "← worse", color=MUTED, size=8)
            sheet.text(column.x(1), foot, "better →", color=MUTED, size=8, ha="right")
    _key(sheet, plot, column.colour if alone else MUTED)
    return figure


def _labels_width(plot: ProfilePlot, share: str) -> float:
    """Room for the longest sentence that `_label` can write, and a margin on each side."""
    texts = (TextPath((0, 0), f"{share} {skill.meaning}", size=8) for skill in plot.panel.skills)
    return float(max(text.get_extents().width for text in texts)) / 72 + 0.35


def _title(sheet: Axes, row: Standing) -> None:
    serif = {"family": ["STIXGeneral", "DejaVu Sans"], "size": 20}
    sheet.text(0.14, 0.36, f"Skill profile of {name(row, 48)}", serif)
    sheet.text(0.14, 0.5, fill(printable(row.skills_sentence or ""), 96), size=9.5, va="top")


def _heading(sheet: Axes, column: _Column, top: float, tracks: list[Track]) -> None:
    row = column.row
    title = name(row, round(column.width * 14.5))
    sheet.text(column.left, top - 0.24, title, color=column.colour, weight="bold", size=8)
    if row.skills_sentence:
        weakest = (f"weakest: {it.skill.name}" for it in tracks if it.skill.key == row.weakness)
        sheet.text(column.left, top - 0.08, next(weakest, "no weakness shown"), size=7.5)


def _glow(sheet: Axes, left: float, right: float, y: float) -> None:
    corner, height = (left, y - _SKILL_HEIGHT / 2 + 0.02), _SKILL_HEIGHT - 0.09
    box = FancyBboxPatch(corner, right - left, height, "round,pad=0.05", color=_GLOW, lw=0)
    sheet.add_patch(box)


def _label(sheet: Axes, y: float, track: Track, row: Standing | None) -> None:
    """With one player, its rate begins the sentence that says what is counted."""
    skill = track.skill
    rate = row.skills.get(skill.key) if row else None
    share = words.rough_percent(rate.value) if rate else "…"
    sheet.text(0.14, y - 0.05, skill.name[0].upper() + skill.name[1:], weight="bold", size=9.5)
    sheet.text(0.14, y + 0.12, f"{share} {skill.meaning}", color=MUTED, size=8)


def _track(sheet: Axes, column: _Column, y: float, track: Track, shapes: dict[str, str]) -> None:
    y, colour = y + 0.03, column.colour
    sheet.plot([column.x(0), column.x(1)], [y, y], color=FAINT, lw=2, solid_capstyle="round")
    for other, at in track.references:
        shape = shapes[other.model]
        sheet.plot(column.x(at), y + (0 if shape == "tick" else 0.09), **_MARKS[shape])
    if not (place := track.place):
        sheet.text(column.x(0.5), y - 0.12, "had no chance to", ha="center", color=MUTED, size=8)
        return
    sheet.hlines(y, column.x(place.lower), column.x(place.upper), colour, alpha=0.35, lw=7)
    sheet.plot(column.x(place.value), y, "o", color=colour, mec="white", mew=0.8, ms=9)
    rate = words.rough_percent(column.row.skills[track.skill.key].value)
    x = min(column.x(place.value), column.x(1) + 0.1 - 0.045 * len(rate))
    sheet.text(x, y - 0.15, rate, ha="center", color=colour, size=8.5, weight="bold")


def _key(sheet: Axes, plot: ProfilePlot, colour: str) -> None:
    own = printable(plot.players[0][0].model) if len(plot.players) == 1 else "the model"
    handles = [
        Line2D([], [], color=colour, marker="o", ms=8, ls="", label=f"{own}, with a 95% interval"),
        *(Line2D([], [], label=model, **_MARKS[shape]) for model, shape in plot.shapes.items()),
    ]
    sheet.legend(handles=handles, loc="lower center", ncols=4, handletextpad=0.1, fontsize=9)
