"""The report's plots, drawn with Matplotlib. A paper will give them their captions."""

import re
from collections.abc import Sequence
from math import ceil
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wtd_eval.core.intervals import Interval
from wtd_eval.core.terminal import printable
from wtd_eval.review.report import words
from wtd_eval.review.report.findings import Group, Standing
from wtd_eval.review.report.layout import Badge, Badges
from wtd_eval.review.report.plots import BarsPlot, DotsPlot, LinesPlot

INK, MUTED, FAINT = "#29231b", "#6b645a", "#e2ddd3"
STYLE = {
    "font.size": 8.5,
    "text.parse_math": False,  # A dollar sign in a name is only a dollar sign.
    "text.usetex": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "wtd",
    "savefig.bbox": "tight",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 9,
    "grid.color": FAINT,
    "legend.frameon": False,
    "text.color": INK,
}

_COLOURS = {
    "green": "#2b6f47",
    "blue": "#31648f",
    "red": "#ae3527",
    "purple": "#6b46a8",
    "amber": "#c9821a",
    "grey": MUTED,
}
_DASHES = ("-", "--", ":", "-.")
_ROW_HEIGHT = 0.27
"""In inches, as all sizes here are."""


def name(row: Standing, width: int = 60) -> str:
    """The player's name, in lines that break after a slash, a space or the like where they can."""
    lines = [""]
    for piece in re.findall(rf"[^/= -]{{1,{width}}}[/= -]?|.", printable(words.name(row))):
        if len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.strip, lines)).strip()


def leaderboard(group: Group, badge_of: Badges) -> Figure:
    rows = group.standings
    names = [
        f"{name(row)}{words.FLAG * bool(row.flags)}{f'  ({words.rank(row)})' * bool(row.rank)}"
        for row in rows
    ]
    figure, columns = _rows(names, len(group.compared))
    for axes, (key, noun, _) in zip(columns, group.compared, strict=True):
        for place, row in enumerate(rows):
            if key in row.scores:
                _interval(axes, place, row.scores[key], badge_of[row.label], bool(row.rank))
        axes.set(xlim=(0, 1), xlabel=noun)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    notes = ["Bars are 95% intervals, and brackets give the ranks that paired tests leave open."]
    if flags := sorted({flag for row in rows for flag in row.flags}):
        notes.append(f"{words.FLAG} It had runs {', or '.join(flags)}.")
    below = -0.5 / figure.get_figheight()
    figure.text(0, below, "\n".join(notes), color=MUTED, size=7.5, va="top")
    return figure


def effects(group: Group, badge_of: Badges) -> Figure:
    rows = [(it.variation, each) for it in group.ablations for each in it.comparisons]
    names = [f"{printable(change)}: {name(group.row(each.b))}" for change, each in rows]
    figure, columns = _rows(names, len(group.compared))
    for axes, (key, noun, _) in zip(columns, group.compared, strict=True):
        axes.axvline(0, color=INK, linewidth=0.8)
        for place, (_, each) in enumerate(rows):
            if test := each.scores.get(key):
                _interval(axes, place, test.difference, badge_of[each.b], test.shown)
        axes.set_xlabel(f"change in {noun}, in points\n(filled where it is shown)")
        axes.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))
    return figure


def bars(plot: BarsPlot) -> Figure:
    """The figures stand in columns beside the bars, so that the smallest share has one too."""
    figure, (axes,) = _rows([name(row) for row, _ in plot.bars], 1)
    for column, share in enumerate(plot.panel.shares):
        colour, x = _COLOURS[share.colour], 1.16 + 0.3 * column
        axes.text(x, -0.7, fill(share.name, 12), color=colour, ha="center", va="bottom", size=7.5)
        for place, (_, values) in enumerate(plot.bars):
            axes.barh(place, values[column], 0.65, sum(values[:column]), color=colour)
            axes.text(x, place, words.rough_percent(values[column]), ha="center", va="center")
    axes.set(xlim=(0, 1), xlabel="share of finished runs")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def lines(plot: LinesPlot, badge_of: Badges) -> Figure:
    def draw(axes: Axes, row: Standing) -> None:
        letter, colour, dash = badge_of[row.label]
        label, width = f"{letter}  {name(row)}", 1 if dash else 1.6
        (line,) = axes.step(range(len(row.by_turn)), row.by_turn, where="post", clip_on=False)
        line.set(color=colour, linestyle=_DASHES[dash], linewidth=width, label=label)
        axes.set_xlim(0, plot.turns)
        _shares_up(axes)

    if not plot.crowded:
        figure, axes = _single("turn", plot.panel.title)
        for row, height in plot.lines:
            draw(axes, row)
            _letter(axes, badge_of[row.label], (plot.turns, row.by_turn[-1]), (1.06, height))
        _legend(axes)
        return figure
    figure = Figure((8, 1.5 * ceil(len(plot.models) / 4)), layout="constrained")
    references = [line.row for line in plot.lines if line.row.reference]
    for place, (row, _) in enumerate(plot.models, 1):
        axes = figure.add_subplot(ceil(len(plot.models) / 4), 4, place)
        for each in (*references, row):
            draw(axes, each)
        axes.set_title(name(row, 26), loc="left", size=7.5)
    figure.supxlabel("turn", size=8.5)
    if references:
        figure.legend(handles=axes.lines[:-1], loc="outside upper center", ncols=len(references))
    return figure


def dots(plot: DotsPlot, badge_of: Badges) -> Figure:
    figure, axes = _single("output tokens a run, hidden reasoning included", plot.noun)
    for row, score, x, spot in plot.dots:
        badge = badge_of[row.label]
        axes.plot([x, x], [score.lower, score.upper], color=badge.colour, alpha=0.3, lw=2)
        axes.plot(
            x, score.value, "o", color=badge.colour, ms=4, label=f"{badge.letter}  {name(row)}"
        )
        _letter(axes, badge, (x, score.value), spot)
    axes.set_xticks(*zip(*plot.ticks, strict=True))
    _shares_up(axes)
    _legend(axes)
    return figure


def _rows(names: Sequence[str], columns: int) -> tuple[Figure, list[Axes]]:
    """Plots side by side, which share a row for each name."""
    tallest = max(name.count("\n") for name in names) + 1
    figure = Figure((2.4 * columns, _ROW_HEIGHT * len(names) * max(1, 0.6 * tallest)))
    grid = {"left": 0, "right": 1, "bottom": 0, "top": 1, "wspace": 0.2}
    plots = list(figure.subplots(1, columns, sharey=True, squeeze=False, gridspec_kw=grid)[0])
    for axes in plots:
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0, pad=7)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
    return figure, plots


def _interval(axes: Axes, place: int, interval: Interval, badge: Badge, filled: bool) -> None:
    colour, face = badge.colour, badge.colour if filled else "white"
    axes.hlines(place, interval.lower, interval.upper, colour, alpha=0.45, linewidth=3)
    axes.plot(interval.value, place, "o", color=colour, mfc=face, ms=5, clip_on=False)


def _single(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure((5.2, 3.6))
    return figure, figure.add_subplot(xlabel=across, ylabel=up)


def _shares_up(axes: Axes) -> None:
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(visible=True, axis="y")


def _letter(axes: Axes, badge: Badge, of: tuple[float, float], at: tuple[float, float]) -> None:
    ink, face = (badge.colour, "white") if badge.dash else ("white", badge.colour)
    axes.annotate(
        badge.letter,
        of,
        at,
        textcoords=("axes fraction", "data"),
        color=ink,
        size=7,
        weight="bold",
        ha="center",
        va="center",
        annotation_clip=False,
        bbox={"boxstyle": "circle,pad=0.22", "fc": face, "ec": badge.colour, "lw": 0.6},
        arrowprops={"arrowstyle": "-", "color": badge.colour, "lw": 0.6, "shrinkB": 0},
    )


def _legend(axes: Axes) -> None:
    axes.legend(loc="center left", bbox_to_anchor=(1.1, 0.5), fontsize=7.5, labelspacing=0.35)
