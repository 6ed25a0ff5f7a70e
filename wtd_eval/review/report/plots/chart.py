"""What all the plots share: their parts, their style, and how a player is marked in them.

Sizes are in points. Colours are the light theme's, and the page swaps them for the reader's own.
An artist's `gid` is what the page shows when the pointer is over it.
"""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wtd_eval.core.terminal import printable
from wtd_eval.review.page import THEME
from wtd_eval.review.report.badges import Badge

WIDTH = 312
"""Narrow enough to be read on a phone, or in one column of a paper."""
LINE = 12
"""The height of a line of text."""
SMALL: dict[str, Any] = {"size": 8.5, "color": THEME["muted"]}

_STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "text.color": THEME["ink"],
    "text.parse_math": False,  # A dollar sign in a name is only a dollar sign.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "wtd",
    "savefig.bbox": "tight",
    "legend.frameon": False,
    "grid.color": THEME["line"],
    "grid.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.labelcolor": THEME["muted"],
    **{f"axes.spines.{side}": False for side in ("left", "top", "right", "bottom")},
    **{f"{axis}tick.color": THEME["muted"] for axis in "xy"},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **{f"{axis}tick.major.pad": 6 for axis in "xy"},
    **{f"{part}.labelsize": 8.5 for part in ("axes", "xtick", "ytick")},
}


@dataclass(frozen=True)
class Chart:
    """One rectangle of a plot."""

    draw: Callable[[Axes], None]
    height: float
    width: float = WIDTH
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)
    """Round its axes: the left, top, right and bottom."""
    player: Badge | None = None
    """Whose it is, where each player has its own."""
    sentence: str | None = None

    def blank_figure(self) -> Figure:
        return Figure((self.width / 72, self.height / 72), dpi=72)

    def place(self, figure: Figure, x: float = 0, y: float = 0) -> Axes:
        """Draw it with its top left corner so far from the figure's."""
        left, top, right, bottom = self.margins
        width, height = self.width - left - right, self.height - top - bottom
        across, down = figure.bbox.size
        corner = (x + left) / across, 1 - (y + top + height) / down
        self.draw(axes := figure.add_axes((*corner, width / across, height / down)))
        for artist in (*axes.lines, *axes.collections):
            artist.set_clip_on(False)  # Or a mark at 0% or 100% would be cut in half.
        return axes


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    charts: Sequence[Chart]
    key: Sequence[Badge] = ()
    """The players that the charts name by their letters alone."""
    up: str = ""
    """What its vertical axis measures."""


@contextmanager
def plot_style() -> Iterator[None]:
    """Draw and save within this. The user's own settings for Matplotlib are set aside."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def as_sheet(axes: Axes) -> None:
    """Make the axes a blank sheet, measured from its top left corner."""
    axes.set(xlim=(0, axes.bbox.width), ylim=(axes.bbox.height, 0))
    axes.set_axis_off()


def wrapped(text: str, width: float) -> str:
    """In lines that break after a space, a slash or the like, where they can."""
    most, text = max(3, int(width / 5.5)), " ".join(printable(text).split())
    return "\n".join(map(str.strip, re.findall(rf".{{1,{most}}}(?:$|[ /=-])|.{{{most}}}", text)))


def letter(axes: Axes, badge: Badge, at: tuple[float, float], **options: Any) -> None:
    """A player's disc, which is hollow for a reference player. `options` go to `annotate`."""
    colour = badge.colour
    ink, face = (colour, THEME["panel"]) if badge.row.reference else (THEME["panel"], colour)
    options |= {"size": 7.5, "weight": "bold", "ha": "center", "va": "center", "color": ink}
    disc = {"boxstyle": "circle,pad=0.15", "fc": face, "ec": colour, "lw": 0.6}
    axes.annotate(badge.letter, at, bbox=disc, annotation_clip=False, gid=badge.name, **options)


def name_height(badge: Badge, width: float = WIDTH) -> float:
    return LINE * len(wrapped(badge.name, width - 18).splitlines()) + 4


def write_name(sheet: Axes, badge: Badge, y: float, x: float = 0, width: float = WIDTH) -> float:
    """Returns the height that it takes."""
    letter(sheet, badge, (x + 7, y + 6))
    sheet.text(x + 18, y + 2, wrapped(badge.name, width - 18), va="top")
    return name_height(badge, width)
