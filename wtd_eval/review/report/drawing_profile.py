"""The skill profile, drawn with Matplotlib: a column for each model, and a row for each skill."""

from math import ceil
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wtd_eval.core.terminal import printable
from wtd_eval.review.report import words
from wtd_eval.review.report.drawing import FAINT, INK, MUTED, name
from wtd_eval.review.report.findings import Group, Standing
from wtd_eval.review.report.layout import badges
from wtd_eval.review.report.plots import ProfilePlot, Track

_MOST_COLUMNS = 3
# In inches.
_WIDTH, _GUTTER, _SKILL_HEIGHT, _HEADING_HEIGHT = 6.0, 0.3, 0.46, 0.95
_GLOW = "#fbeccb"


def profiles(group: Group, plot: ProfilePlot) -> Figure:
    columns = min(len(plot.players), _MOST_COLUMNS)
    rows = ceil(len(plot.players) / columns)
    width = min((_WIDTH - _GUTTER * (columns - 1)) / columns, 4)
    height = _SKILL_HEIGHT * len(plot.panel.skills)
    figure = Figure((columns * (width + _GUTTER) - _GUTTER, rows * (height + _HEADING_HEIGHT)))
    grid = figure.add_gridspec(rows, columns, left=0, right=1, bottom=0)
    grid.update(top=1 - _HEADING_HEIGHT / figure.get_figheight())
    grid.update(wspace=_GUTTER / width, hspace=_HEADING_HEIGHT / height)
    badge_of = badges(group)
    for place, (row, tracks) in enumerate(plot.players):
        axes = figure.add_subplot(grid[place], xlim=(-0.03, 1.03), ylim=(len(tracks) - 0.5, -0.5))
        axes.set_axis_off()
        colour = badge_of[row.label].colour
        _heading(axes, plot, row, colour, round(width * 12.5))
        for y, track in enumerate(tracks):
            _track(axes, y, plot, row, track, colour)
            if place % columns == 0:
                _label(axes, y, track)
        for x, word, side in ((0, "worse", "left"), (1, "better", "right")):
            axes.text(x, len(tracks) - 0.45, word, ha=side, va="top", color=MUTED, size=7)
    figure.legend(
        handles=[
            Line2D(
                [], [], color=MUTED, marker="o", ls="", label="the model, with its 95% interval"
            ),
            *(
                Line2D([], [], label=printable(it.model), **_mark(plot, it))
                for it in plot.references
            ),
        ],
        loc="upper right",
        bbox_to_anchor=(1, -0.22 / figure.get_figheight()),
        ncols=len(plot.references) + 1,
        handletextpad=0.1,
        fontsize=8,
    )
    return figure


def _heading(axes: Axes, plot: ProfilePlot, row: Standing, colour: str, characters: int) -> None:
    weakest = [skill.name for skill in plot.panel.skills if skill.key == row.weakness]
    verdict = f"weakest in {weakest[0]}" if weakest else "no weakness shown"
    axes.set_title(name(row, characters), loc="left", color=colour, weight="bold", pad=19)
    if row.skills_sentence:
        axes.text(-0.03, -0.7, verdict, size=8)


def _label(axes: Axes, y: int, track: Track) -> None:
    skill = track.skill
    title = skill.name[0].upper() + skill.name[1:]
    for text, rise, style in (
        (title, 5, {"weight": "bold", "va": "baseline"}),
        (fill(f"% {skill.meaning}", 36), 2, {"color": MUTED, "size": 7, "va": "top"}),
    ):
        axes.annotate(text, (-0.03, y), (-152, rise), textcoords="offset points", **style)


def _track(axes: Axes, y: int, plot: ProfilePlot, row: Standing, track: Track, colour: str) -> None:
    if track.skill.key == row.weakness:
        axes.axhspan(y - 0.52, y + 0.48, color=_GLOW, linewidth=0, zorder=0)
    axes.hlines(y, 0, 1, FAINT, linewidth=1.2, zorder=1)
    for other, x in track.references:
        mark = _mark(plot, other)
        axes.plot(x, y if mark["marker"] == "|" else y + 0.22, **mark)
    if not (place := track.place):
        axes.text(0.5, y - 0.15, "had no chance to", ha="center", color=MUTED, size=7)
        return
    axes.hlines(y, place.lower, place.upper, colour, alpha=0.35, linewidth=6)
    axes.plot(place.value, y, "o", color=colour, mec="white", mew=0.6, ms=7.5)
    rate = words.rough_percent(row.skills[track.skill.key].value)
    x = min(max(place.value, 0.04), 0.96)
    axes.text(x, y - 0.22, rate, ha="center", color=colour, size=7.5, weight="bold")


def _mark(plot: ProfilePlot, reference: Standing) -> dict[str, Any]:
    if reference.model == f"wtd/{plot.panel.standard}":
        return {"marker": "|", "ms": 11, "mew": 1.6, "color": INK, "ls": ""}
    shape = [{"marker": "^"}, {"marker": "D", "mfc": "white"}][plot.references.index(reference) % 2]
    return {"ms": 4, "mew": 0.8, "color": MUTED, "ls": "", **shape}
