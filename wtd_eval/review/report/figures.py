"""Writes each of the report's plots as a file for a paper, in SVG and in PDF."""

import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from wtd_eval.core.outputs import write_whole
from wtd_eval.review.report import drawing
from wtd_eval.review.report.drawing_profile import profiles
from wtd_eval.review.report.findings import Group, Report
from wtd_eval.review.report.layout import Badges, badges
from wtd_eval.review.report.plots import BarsPlot, DotsPlot, LinesPlot, ProfilePlot, plot_of

# With no date in them, the same report gives the same files.
_FORMATS: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def write_figures(report: Report, folder: Path) -> list[Path]:
    """Each file is named by its group and its plot, as `stirring-skill-profile.pdf`."""
    paths: list[Path] = []
    names: list[str] = []
    with matplotlib.rc_context(drawing.STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for group in report.groups:
            names.append(name := _slug(group.title) or group.game)
            if names.count(name) > 1:
                name += f"-{len(names)}"
            for title, figure in _figures(group, badges(report)):
                for suffix, metadata in _FORMATS.items():
                    paths.append(folder.expanduser() / f"{name}-{_slug(title)}.{suffix}")
                    figure.savefig(data := BytesIO(), format=suffix, metadata=metadata)
                    write_whole(paths[-1], data.getvalue(), "figure", make_folder=True)
    return paths


def _figures(group: Group, badge_of: Badges) -> Iterator[tuple[str, Figure]]:
    yield "leaderboard", drawing.leaderboard(group, badge_of)
    if group.ablations:
        yield "effects", drawing.effects(group, badge_of)
    for panel in group.spec.panels:
        match plot := plot_of(group, panel):
            case BarsPlot():
                yield panel.title, drawing.bars(plot)
            case LinesPlot():
                yield panel.title, drawing.lines(plot, badge_of)
            case DotsPlot():
                yield panel.title, drawing.dots(plot, badge_of)
            case ProfilePlot():
                for number, figure in enumerate(profiles(plot, badge_of), 1):
                    yield f"{panel.title} {number}" if number > 1 else panel.title, figure


def _slug(title: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", title.lower()))[:80]
