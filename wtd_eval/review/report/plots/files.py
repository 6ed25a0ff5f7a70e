"""`--figures`: each plot as a file for a paper, in SVG and in PDF."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from math import ceil
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wtd_eval.core.intervals import Interval
from wtd_eval.core.outputs import write_whole
from wtd_eval.review.page import THEME
from wtd_eval.review.report import tables, words
from wtd_eval.review.report.badges import Badge, badges
from wtd_eval.review.report.contents import Group, Report
from wtd_eval.review.report.plots import chart, plots
from wtd_eval.review.report.plots.chart import LINE, WIDTH, Chart, Plot, name_height, wrapped
from wtd_eval.review.report.words import Scale

# With no date in them, the same report gives the same files.
_FORMATS: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_GAP = 12
_PAGE_WIDTH, _PAGE_HEIGHT = 2 * (WIDTH + _GAP), 1000
"""Charts that need more room than this go on in another file."""
_RANKS = "Bars are 95% intervals, and brackets give the ranks that paired tests leave open."
_EFFECTS = "Bars are 95% intervals. A dot is filled where the change is shown."


def write_figures(report: Report, folder: Path) -> list[Path]:
    """Each file is named by its group and its plot, as `stirring-skill-profile.pdf`."""
    paths: list[Path] = []
    names: list[str] = []
    with chart.plot_style():
        for group, badge_of in zip(report.groups, badges(report), strict=True):
            names.append(name := _slug(group.title) or group.game)
            if names.count(name) > 1:
                name += f"-{len(names)}"
            for title, figure in _figures(group, badge_of):
                for suffix, metadata in _FORMATS.items():
                    paths.append(folder.expanduser() / f"{name}-{_slug(title)}.{suffix}")
                    figure.savefig(data := BytesIO(), format=suffix, metadata=metadata)
                    write_whole(paths[-1], data.getvalue(), "figure", make_folder=True)
    return paths


def _figures(group: Group, badge_of: dict[str, Badge]) -> Iterator[tuple[str, Figure]]:
    """Each carries its warnings, since it will be seen with no page round it."""
    flags = [note for row in group.standings for note in words.flag_notes(row)]
    found = [(_leaderboard(group, badge_of), [_RANKS])]
    if group.ablations:
        found.append((_effects(group, badge_of), [_EFFECTS, *tables.effects(group).notes]))
    for plot, notes in [*found, *((plot, []) for plot in plots(group, badge_of))]:
        for number, figure in enumerate(_pages(plot, [*notes, *flags]), 1):
            yield f"{plot.title} {number}" if number > 1 else plot.title, figure


def _leaderboard(group: Group, badge_of: dict[str, Badge]) -> Plot:
    def draw(scale: Scale, axes: Axes) -> None:
        axes.set_xlim(0, scale.most)
        for y, badge in enumerate(badge_of.values()):
            if score := badge.row.scores.get(scale.key):
                _interval(axes, y, score, badge.colour, filled=bool(badge.row.rank))

    names = [it.name + f" ({words.rank(it.row)})" * bool(it.row.rank) for it in badge_of.values()]
    return _by_score("leaderboard", group, names, draw)


def _effects(group: Group, badge_of: dict[str, Badge]) -> Plot:
    def draw(scale: Scale, axes: Axes) -> None:
        axes.set_xlabel(f"change in {scale.noun}, in {scale.unit}")
        if scale.is_share:
            axes.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))
        for y, (_, each) in enumerate(rows):
            if test := each.scores.get(scale.key):
                _interval(axes, y, test.difference, badge_of[each.b].colour, filled=test.shown)

    rows = [(it.variation, each) for it in group.ablations for each in it.comparisons]
    names = [f"{change}: {badge_of[it.b].name} ({words.pairs(it)})" for change, it in rows]
    return _by_score("effects", group, names, draw)


def _by_score(
    title: str, group: Group, names: list[str], draw: Callable[[Scale, Axes], None]
) -> Plot:
    """A chart for each score that is compared, with the rows' names to the left of the first."""

    def frame(scale: Scale, axes: Axes) -> None:
        shown = names if scale.key == group.headlines[0] else []
        axes.set_yticks(range(len(names)), shown, color=THEME["ink"], size=9)
        axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=scale.noun)
        if scale.is_share:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="x")
        axes.axvline(0, color=THEME["muted"], linewidth=0.8)
        draw(scale, axes)

    names = [wrapped(name, WIDTH) for name in names]
    height = len(names) * (8 + LINE * max(len(name.splitlines()) for name in names)) + 30
    frames = (partial(frame, scale) for scale in words.scales(group))
    return Plot(title, "", [Chart(it, height, 190, (4, 0, 18, 30)) for it in frames])


def _interval(axes: Axes, y: int, interval: Interval, colour: str, filled: bool) -> None:
    axes.hlines(y, interval.lower, interval.upper, colour, alpha=0.45, linewidth=3)
    axes.plot(interval.value, y, "o", color=colour, mfc=colour if filled else "white", ms=5)


def _pages(plot: Plot, notes: Sequence[str]) -> Iterator[Figure]:
    """The charts in rows, each between its player's name and its sentence. The key comes last."""
    width, height = plot.charts[0].width, plot.charts[0].height
    above = max(name_height(it.player, width) if it.player else 0 for it in plot.charts)
    below = LINE * max(len(wrapped(it.sentence or "", width).splitlines()) for it in plot.charts)
    pitch = above + height + below + _GAP
    across = min(len(plot.charts), int(_PAGE_WIDTH // (width + _GAP)))
    each = across * max(1, int(_PAGE_HEIGHT // pitch))
    for start in range(0, len(plot.charts), each):
        charts = plot.charts[start : start + each]
        whole = Chart(chart.as_sheet, pitch * ceil(len(charts) / across), across * (width + _GAP))
        sheet = whole.place(figure := whole.blank_figure())
        for place, it in enumerate(charts):
            x, y = place % across * (width + _GAP), place // across * pitch
            it.place(figure, x, y + above)
            sheet.text(x + 6, y + above + height + 4, wrapped(it.sentence or "", width), va="top")
            if it.player:
                chart.write_name(sheet, it.player, y, x, width)
        y = whole.height
        sheet.text(-14, y / 2 - 16, plot.up, chart.SMALL, rotation=90, va="center")
        for badge in plot.key:
            y += chart.write_name(sheet, badge, y)
        text = "\n".join(wrapped(note, whole.width) for note in notes)
        sheet.text(0, y, text, chart.SMALL, va="top")
        yield figure


def _slug(title: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", title.lower()))[:80]
