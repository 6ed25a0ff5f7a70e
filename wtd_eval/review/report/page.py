"""The report as one HTML page, with no script."""

import re
from collections.abc import Sequence
from io import StringIO

import matplotlib
from markupsafe import Markup, escape

from wtd_eval.core.terminal import printable
from wtd_eval.review.page import THEME, render_page
from wtd_eval.review.report import tables, words
from wtd_eval.review.report.badges import Badge, badges
from wtd_eval.review.report.contents import Comparison, Group, Report
from wtd_eval.review.report.plots import plots
from wtd_eval.review.report.plots.chart import Chart, Plot, plot_style
from wtd_eval.review.report.tables import Table

_THEME_NAMES = {colour: name for name, colour in THEME.items()}


def render(report: Report) -> str:
    with plot_style(), matplotlib.rc_context({"svg.fonttype": "none", "savefig.bbox": None}):
        page = render_page(
            "report.html",
            title="Report · What the Dark Tells",
            styles=["report.css"],
            report=report,
            words=words,
            tables=tables,
            badges=badges(report),
            sections=_sections,
            svg=_svg,
            prose=_prose,
            themed=_themed,
            widest_gap=_widest_gap,
        )
    return printable(page)


def _sections(group: Group, badge_of: dict[str, Badge]) -> list[tuple[Plot | None, Table | None]]:
    """Each plot with its table, if it has one, in the game's order. Tables of details come last."""
    drawn = {plot.title: plot for plot in plots(group, badge_of)}
    tabled = {table.title: table for table in tables.panel_tables(group)}
    main = {*drawn, *(title for title, table in tabled.items() if table.main)}
    titles = [*(it.title for it in group.spec.panels if it.title in main), *drawn, *tabled]
    return [(drawn.get(title), tabled.get(title)) for title in dict.fromkeys(titles)]


def _prose(note: str) -> Markup:
    return Markup(words.with_code(note, escape, Markup("<code>{}</code>").format))


def _svg(chart: Chart) -> Markup:
    """The chart as an element that takes the page's width, type and colours."""
    chart.place(figure := chart.blank_figure())
    tips: dict[str, str] = {}
    for artist in figure.findobj(lambda it: bool(it.get_gid())):
        tips[name := f"tip{len(tips)}"] = Markup("<title>{}</title>").format(artist.get_gid())
        artist.set_gid(name)
    figure.savefig(file := StringIO(), format="svg", transparent=True)

    def mended(match: re.Match[str]) -> str:
        if group := re.fullmatch(r'<g id="(.*)">', tag := match[0]):
            return f"<g>{tips.get(group[1], '')}"
        tag = re.sub(r'font-family: [^;"]*;? ?', "", tag)
        return re.sub(r"(?<=: )#[0-9a-f]{6}", lambda colour: _themed(colour[0]), tag)

    body = file.getvalue().partition("</defs>")[2]
    start = f'<svg viewBox="0 0 {chart.width:g} {chart.height:g}">'
    return Markup(start + re.sub(r"<[^>]*>", mended, re.sub(r"\s+", " ", body)))


def _themed(colour: str) -> str:
    """The CSS for a colour of the light theme, or for a player's, which is paler in the dark."""
    if name := _THEME_NAMES.get(colour):
        return f"var(--{name})"
    return f"light-dark({colour}, oklch(from {colour} calc(l * 0.5 + 0.52) c h))"


def _widest_gap(group: Group, comparisons: Sequence[Comparison]) -> float:
    """How far from zero a bar must go to hold all these intervals, as a share of its score."""
    return max(
        max(0.01, -test.difference.lower / scale.most, test.difference.upper / scale.most)
        for scale in words.scales(group)
        for each in comparisons
        if (test := each.scores.get(scale.key))
    )
