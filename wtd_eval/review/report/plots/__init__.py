"""The report's plots. Matplotlib draws each, for the page and for `--figures` alike."""

from collections.abc import Iterator

from wtd_eval.core.panels import Breakdown, ByTurn, Panel, Profile, Shares
from wtd_eval.review.report.badges import Badge
from wtd_eval.review.report.contents import Group
from wtd_eval.review.report.plots.bars import bars
from wtd_eval.review.report.plots.chart import Plot
from wtd_eval.review.report.plots.lines_and_dots import against_spending, by_part, by_turn
from wtd_eval.review.report.plots.profile import profiles


def plots(group: Group, badge_of: dict[str, Badge]) -> Iterator[Plot]:
    """Those that the game asks for and that have something to show, and those of every game."""
    players = [it for it in badge_of.values() if it.row.runs]

    def plot(panel: Panel) -> Plot | None:
        match panel:
            case Shares():
                return bars(group, panel, players)
            case ByTurn():
                return by_turn(panel, players)
            case Breakdown(plotted=True):
                return by_part(panel, players)
            case Profile():
                return profiles(group, panel, players)
        return None

    if not all(it.row.reference for it in players):
        yield from filter(None, map(plot, group.spec.panels))
        yield from against_spending(group, players)
