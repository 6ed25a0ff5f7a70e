"""The skill profile: a chart for each model, with a track for each skill."""

from collections.abc import Mapping
from functools import partial
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from wtd_eval.core.intervals import Interval
from wtd_eval.core.panels import Profile
from wtd_eval.core.skill_profile import SkillMeasure
from wtd_eval.review.page import THEME
from wtd_eval.review.report import words
from wtd_eval.review.report.badges import Badge
from wtd_eval.review.report.contents import Group, Standing
from wtd_eval.review.report.plots.chart import SMALL, WIDTH, Chart, Plot, as_sheet

Mark = Mapping[str, Any]

_TICK: Mark = {"marker": "|", "ms": 13, "mew": 1.4, "color": THEME["ink"]}
_SHAPES: tuple[Mark, ...] = (
    {"marker": "^", "ms": 5.5, "mew": 0, "color": THEME["muted"]},
    {"marker": "D", "ms": 3.5, "mew": 0.7, "color": THEME["muted"], "mfc": "none"},
)
_SKILL_HEIGHT, _FOOT = 33, 30
_LEFT, _RIGHT = 136, WIDTH - 10
"""The ends of a track."""


def profiles(group: Group, panel: Profile, players: list[Badge]) -> Plot | None:
    shapes = cycle(_SHAPES)
    marks = {
        f"wtd/{name}": _TICK if name == panel.standard else next(shapes)
        for name in (group.spec.references.players if group.spec.references else ())
    }
    players = [it for it in players if it.row.skills]
    # A reference player that was run as a model serves as a reference too.
    stock = {it.row.model: it.row for it in players if not it.row.settings}
    others = [(row, marks[model]) for model, row in stock.items() if model in marks]
    height = _SKILL_HEIGHT * len(panel.skills) + _FOOT
    charts = [
        Chart(partial(_draw, panel, it, others), height, player=it, sentence=it.row.skills_sentence)
        for it in players
        if not it.row.reference
    ]
    return Plot(panel.title, panel.caption, charts) if charts else None


def _draw(panel: Profile, badge: Badge, others: list[tuple[Standing, Mark]], sheet: Axes) -> None:
    row, colour = badge.row, badge.colour
    others = [(other, mark) for other, mark in others if other.name != row.name]
    as_sheet(sheet)
    tracks = {skill: _SKILL_HEIGHT * place + 10 for place, skill in enumerate(panel.skills)}
    sheet.hlines(list(tracks.values()), _LEFT, _RIGHT, THEME["line"], lw=0.8)
    for skill, y in tracks.items():
        _label(sheet, row, skill, y)
        if span := _span(row, skill):
            sheet.hlines(y, span.lower, span.upper, colour, alpha=0.35, lw=5)
            sheet.plot(span.value, y, "o", color=colour, mec=THEME["panel"], mew=0.6, zorder=3)
    for other, mark in others:
        spans = {y: span for skill, y in tracks.items() if (span := _span(other, skill))}
        down = [y if mark is _TICK else y + 5 for y in spans]
        across = [span.value for span in spans.values()]
        sheet.plot(across, down, ls="", label=other.model, gid=other.model, **mark)
    foot = _SKILL_HEIGHT * len(tracks) + 9
    sheet.text(_LEFT, foot, "← worse", SMALL)
    sheet.text(_RIGHT, foot, "better →", SMALL, ha="right")
    if others:
        sheet.legend(loc="lower right", ncols=3, fontsize=8, handletextpad=0, borderpad=0)


def _label(sheet: Axes, row: Standing, skill: SkillMeasure, y: float) -> None:
    if skill.key == row.weakness:
        size = WIDTH - 8, _SKILL_HEIGHT - 8
        sheet.add_artist(FancyBboxPatch((4, y - 6), *size, "round,pad=4", fc=THEME["glow"], lw=0))
    sheet.text(6, y + 3, skill.name[0].upper() + skill.name[1:], weight="bold")
    if rate := row.skills.get(skill.key):
        share, counts = words.rough_percent(rate.value), f"{rate.count:,} of {rate.chances:,}"
        sheet.text(6, y + 17, share, size=8.5, weight="bold", gid=counts)
        sheet.text(12 + 6 * len(share), y + 17, skill.meaning, SMALL, gid=counts)
    else:
        sheet.text(6, y + 17, "No run gave it the chance.", SMALL)


def _span(row: Standing, skill: SkillMeasure) -> Interval | None:
    """Where the rate and its bounds lie on a track, whose right end is always the better."""
    if not (rate := row.skills.get(skill.key)):
        return None
    start, end = (_LEFT, _RIGHT) if skill.higher_is_better else (_RIGHT, _LEFT)
    return Interval(*(start + it * (end - start) for it in (rate.value, rate.lower, rate.upper)))
