"""The report as one HTML page, with no script."""

import re
from collections.abc import Iterator, Sequence

from wtd_eval.core.terminal import printable
from wtd_eval.review.page import render_page
from wtd_eval.review.report import words
from wtd_eval.review.report.findings import Comparison, Group, Report
from wtd_eval.review.report.layout import badges
from wtd_eval.review.report.plots import Plot, plot_of
from wtd_eval.review.report.tables import Table, leaderboard_caption, panel_table
from wtd_eval.review.report.terminal import FEW_PAIRS


def render(report: Report) -> str:
    page = render_page(
        "report.html",
        title="Report · What the Dark Tells",
        styles=["report.css", "report-plots.css"],
        report=report,
        words=words,
        badge_of=badges(report),
        panels=_panels,
        leaderboard_caption=leaderboard_caption,
        reach=_reach,
        few_pairs=FEW_PAIRS,
        pieces=_pieces,
    )
    return printable(page)


def _panels(group: Group) -> Iterator[tuple[str, Plot | Table]]:
    """Each panel that has something to show, with the name of the macro that draws it."""
    for panel in group.spec.panels:
        if drawn := plot_of(group, panel) or panel_table(group, panel):
            yield type(drawn).__name__, drawn


def _pieces(name: str) -> list[str]:
    """A long name, cut where a line may break in it."""
    return re.split("(?<=[/=])(?=.)", name)


def _reach(comparisons: Sequence[Comparison]) -> float:
    """How far from zero a scale must go to hold all these intervals."""
    gaps = [test.difference for each in comparisons for test in each.scores.values()]
    return max(0.01, *(max(-gap.lower, gap.upper) for gap in gaps))
