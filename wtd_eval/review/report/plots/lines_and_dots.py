"""Scores on two axes: by turn, by the ordered values of a tag, and against tokens or money."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil, floor, log10
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from wtd_eval.core.intervals import Interval
from wtd_eval.core.panels import Breakdown, ByTurn, Panel
from wtd_eval.review.report import words
from wtd_eval.review.report.badges import Badge
from wtd_eval.review.report.contents import Group
from wtd_eval.review.report.plots.chart import WIDTH, Chart, Plot, wrapped
from wtd_eval.review.report.plots.letters import letters_at_the_side, letters_nearby
from wtd_eval.review.report.tables import parts_of, scores_by

_MOST_LINES = 6
"""With more models than this, each gets a small chart of its own, beside the reference players."""
_MARGINS = (34, 8, 24, 30)
_SPENDING = {
    "output_tokens": ("tokens", "output tokens a run, hidden reasoning included"),
    "cost": ("cost", "cost a run"),
}


class _Series(NamedTuple):
    badge: Badge
    points: dict[float, Interval]
    figures: str = ""
    """What follows the player's name when the pointer is over it."""


def by_turn(panel: ByTurn, players: list[Badge]) -> Plot | None:
    def across(axes: Axes) -> None:
        axes.set(xlabel="turn", xlim=(0, max(1, len(series[0].points) - 1)))
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))

    series = [
        _Series(it, {turn: Interval(y, y, y) for turn, y in enumerate(it.row.by_turn)})
        for it in players
        if it.row.by_turn
    ]
    return _lines(panel, series, across)


def by_part(panel: Breakdown, players: list[Badge]) -> Plot | None:
    def across(axes: Axes) -> None:
        axes.set(xlabel=", ".join(panel.by), xlim=(-0.3, len(parts) - 0.7))
        names = [wrapped(part, axes.bbox.width / len(parts)) for part in parts]
        axes.set_xticks(range(len(parts)), names)

    parts, series = parts_of(panel, [it.row for it in players]), []
    for place, badge in enumerate(players):
        # Each stands a little aside, so that the intervals do not hide each other.
        aside = 0.4 * ((place + 0.5) / len(players) - 0.5)
        if own := scores_by(panel, badge.row).items():
            series.append(_Series(badge, {parts.index(k) + aside: it for k, it in own}))
    return _lines(panel, series, across) if len(parts) > 1 else None


def _lines(panel: Panel, series: list[_Series], across: Callable[[Axes], None]) -> Plot | None:
    def chart(shown: list[_Series], height: int, width: int, player: Badge | None = None) -> Chart:
        def draw(axes: Axes) -> None:
            across(axes)
            letters_at_the_side(axes, _draw(axes, shown, steps=isinstance(panel, ByTurn)))

        return Chart(draw, height, width, _MARGINS, player)

    models = [it for it in series if not it.badge.row.reference]
    references = [it for it in series if it.badge.row.reference]
    if not models:
        return None
    if len(models) > _MOST_LINES:
        charts, key = [chart([it, *references], 105, 150, it.badge) for it in models], references
    else:
        charts, key = [chart(series, 190, WIDTH)], series
    up = panel.score if isinstance(panel, Breakdown) else panel.title
    return Plot(panel.title, panel.caption, charts, [it.badge for it in key], up)


def against_spending(group: Group, players: list[Badge]) -> Iterator[Plot]:
    scale = words.scales(group)[0]
    score, noun = scale.key, scale.noun
    players = [it for it in players if it.row.means.get("output_tokens") and score in it.row.scores]
    for figure, (name, _) in _SPENDING.items():
        shown = [it for it in players if figure in it.row.means]
        if any(it.row.means[figure] for it in shown):
            height = min(max(190, 16 * len(shown)), 480)
            chart = Chart(partial(_dots, shown, scale, figure), height, margins=_MARGINS)
            caption = f"With 95% intervals, for the players with a figure for {name}."
            yield Plot(f"{noun.capitalize()} against {name}", caption, [chart], shown, noun)


def _dots(players: list[Badge], scale: words.Scale, figure: str, axes: Axes) -> None:
    """Across are powers of ten. A player that cost nothing stands a step to their left."""
    spent = [it.row.means[figure] for it in players]
    low, high = floor(log10(min(filter(None, spent))) - 0.05), ceil(log10(max(spent)) + 0.05)
    ticks = [0.0] * (0 in spent) + [10.0**power for power in range(low, high + 1)]
    axes.set_xscale("symlog", linthresh=10.0**low)
    axes.set(xlabel=_SPENDING[figure][1], xticks=ticks, xlim=(ticks[0], ticks[-1]))
    axes.minorticks_off()
    axes.xaxis.set_major_formatter("${x:,g}" if figure == "cost" else EngFormatter(sep=""))
    series = [
        _Series(it, {x: y}, f": {scale.score(y.value)}, for {words.mean(it.row, figure)}")
        for it, x in zip(players, spent, strict=True)
        for y in [it.row.scores[scale.key]]
    ]
    ends = _draw(axes, series, steps=False)
    if not scale.is_share:
        axes.set(ylim=(0, scale.most))
        axes.yaxis.set(major_locator=MaxNLocator(4, integer=True), major_formatter="{x:g}")
    letters_nearby(axes, ends)


def _draw(
    axes: Axes, series: list[_Series], steps: bool
) -> list[tuple[Badge, tuple[float, float]]]:
    """Returns where each ends."""
    axes.set(ylim=(0, 1), yticks=[0, 0.25, 0.5, 0.75, 1] if axes.bbox.height > 100 else [0, 0.5, 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    ends = []
    for badge, points, figures in reversed(series):
        x, ys = list(points), points.values()
        (line,) = axes.plot(x, [y.value for y in ys], badge.dashes, color=badge.colour)
        line.set(lw=0.9 if badge.row.reference else 1.4, gid=badge.name + figures)
        if steps:
            line.set(drawstyle="steps-post")
        elif badge.row.reference:
            line.set(marker="o", ms=2)  # Their intervals would crowd it, and the table has them.
        else:
            line.set(marker="o", ms=3.5)
            lower, upper = [y.lower for y in ys], [y.upper for y in ys]
            axes.vlines(x, lower, upper, badge.colour, alpha=0.3, lw=2)
        ends.append((badge, (x[-1], points[x[-1]].value)))
    return ends[::-1]
