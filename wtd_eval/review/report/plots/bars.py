"""A stacked bar for each player. The figures stand in columns, so the smallest share has one."""

from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from wtd_eval.core.panels import Shares
from wtd_eval.review.page import THEME
from wtd_eval.review.report import words
from wtd_eval.review.report.badges import Badge
from wtd_eval.review.report.contents import Group, Standing
from wtd_eval.review.report.plots import chart
from wtd_eval.review.report.plots.chart import LINE, WIDTH, Chart, Plot

_HUES = {"green": "win", "blue": "retreat", "red": "loss", "purple": "scent", "amber": "lamp"}
_HEADINGS, _BAR, _GAP, _LEFT = 24, 9, 7, 18


def bars(group: Group, panel: Shares, players: list[Badge]) -> Plot:
    colours = [THEME[_HUES.get(share.colour, "muted")] for share in panel.shares]
    widths = [max(34, 4.8 * max(map(len, share.name.split())) + 4) for share in panel.shares]
    columns = [WIDTH - sum(widths[place:]) + width / 2 for place, width in enumerate(widths)]
    length, drop = WIDTH - sum(widths) - _LEFT - 4, 0
    if length < WIDTH / 3:  # So many columns go under the bar, and not beside it.
        length, drop = WIDTH - _LEFT, LINE

    def draw(sheet: Axes) -> None:
        chart.as_sheet(sheet)
        for share, colour, x in zip(panel.shares, colours, columns, strict=True):
            lines = fill(share.name, 7, break_long_words=False).splitlines()
            for up, line in enumerate(reversed(lines)):
                sheet.text(x, _HEADINGS - 6 - 9 * up, line, color=colour, size=8, ha="center")
        top: float = _HEADINGS
        for badge in players:
            top += chart.write_name(sheet, badge, top)
            left: float = _LEFT
            sheet.add_artist(Rectangle((left, top), length, _BAR, fc=THEME["raised"]))
            for share, colour, x in zip(panel.shares, colours, columns, strict=True):
                value = _share(group, badge.row, share.key)
                bar = Rectangle((left, top), value * length, _BAR, fc=colour, gid=share.name)
                sheet.add_artist(bar)
                ink = THEME["ink" if value else "muted"]
                y = top + _BAR - 1 + drop
                sheet.text(x, y, words.rough_percent(value), color=ink, ha="center")
                left += value * length
            top += _BAR + drop + _GAP

    height = _HEADINGS + sum(chart.name_height(it) + _BAR + drop + _GAP for it in players)
    return Plot(panel.title, panel.caption, [Chart(draw, height)])


def _share(group: Group, row: Standing, key: str) -> float:
    if key in group.spec.endings or key not in row.scores:
        return row.ending_shares.get(key, 0)
    return row.scores[key].value
