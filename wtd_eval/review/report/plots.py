"""What each plot shows and where. The page draws it as SVG, and `figures` with Matplotlib."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from math import ceil, floor, log10
from typing import NamedTuple

from wtd_eval.core.intervals import Interval
from wtd_eval.core.panels import AgainstTokens, ByTurn, Panel, Profile, Shares
from wtd_eval.core.skill_profile import SkillMeasure
from wtd_eval.review.report.findings import Group, Standing
from wtd_eval.review.report.layout import Point, spread_labels, stack_labels

MOST_LINES = 6
"""With more models than this, each gets a small plot of its own."""


@dataclass(frozen=True)
class BarsPlot:
    panel: Shares
    bars: list[tuple[Standing, list[float]]]


class Line(NamedTuple):
    row: Standing
    label_height: float
    """Where its letter stands, beside its end."""


@dataclass(frozen=True)
class LinesPlot:
    panel: ByTurn
    lines: list[Line]
    turns: int

    @property
    def models(self) -> list[Line]:
        return [line for line in self.lines if not line.row.reference]

    @property
    def crowded(self) -> bool:
        return len(self.models) > MOST_LINES

    @property
    def ticks(self) -> list[tuple[float, str]]:
        steps = (step * 10**power for power in range(9) for step in (1, 2, 5))
        step = next(step for step in steps if self.turns / step <= 5)
        return [(turn / self.turns, f"{turn:,}") for turn in range(0, self.turns + 1, step)]


class Dot(NamedTuple):
    row: Standing
    score: Interval
    x: float
    label: Point


@dataclass(frozen=True)
class DotsPlot:
    """Across, from 0 to 1, is the logarithm of the tokens."""

    panel: AgainstTokens
    noun: str
    dots: list[Dot]
    ticks: list[tuple[float, str]]


class Track(NamedTuple):
    """One skill of one player. Places are from 0 to 1, and 1 is always the better end."""

    skill: SkillMeasure
    place: Interval | None
    references: list[tuple[Standing, float]]


@dataclass(frozen=True)
class ProfilePlot:
    panel: Profile
    players: list[tuple[Standing, list[Track]]]
    shapes: dict[str, str]
    """The mark of each reference player that is drawn, by its model."""


Plot = BarsPlot | LinesPlot | DotsPlot | ProfilePlot


def plot_of(group: Group, panel: Panel) -> Plot | None:
    """None if the panel is not a plot, or has nothing to show."""
    rows = [row for row in group.standings if row.runs]
    if all(row.reference for row in rows):
        return None
    match panel:
        case Shares():
            bars = [(row, [_share(group, row, it.key) for it in panel.shares]) for row in rows]
            return BarsPlot(panel, bars)
        case ByTurn():
            return _lines(panel, [row for row in rows if row.by_turn])
        case AgainstTokens():
            return _dots(panel, group, rows)
        case Profile():
            return _profile(panel, group, [row for row in rows if row.skills])
    return None


def _share(group: Group, row: Standing, key: str) -> float:
    if key in group.spec.endings or key not in row.scores:
        return row.endings.get(key, 0) / row.runs
    return row.scores[key].value


def _lines(panel: ByTurn, rows: list[Standing]) -> LinesPlot | None:
    if not rows:
        return None
    heights = stack_labels([row.by_turn[-1] for row in rows])
    return LinesPlot(panel, list(map(Line, rows, heights)), max(1, len(rows[0].by_turn) - 1))


def _dots(panel: AgainstTokens, group: Group, rows: list[Standing]) -> DotsPlot | None:
    key, noun, _ = group.compared[0]
    if not (rows := [it for it in rows if it.means.get("output_tokens") and key in it.scores]):
        return None
    powers = [log10(row.means["output_tokens"]) for row in rows]
    low, high = floor(min(powers) - 0.05), ceil(max(powers) + 0.05)
    across = [(power - low) / (high - low) for power in powers]
    scores = [row.scores[key] for row in rows]
    labels = spread_labels([Point(x, score.value) for x, score in zip(across, scores, strict=True)])
    ticks = [((power - low) / (high - low), _power(power)) for power in range(low, high + 1)]
    return DotsPlot(panel, noun, list(map(Dot, rows, scores, across, labels)), ticks)


def _power(power: int) -> str:
    thousands = min(max(power, 0) // 3, 3)
    return f"{10 ** (power - 3 * thousands):g}{('', 'k', 'M', 'B')[thousands]}"


def _profile(panel: Profile, group: Group, rows: list[Standing]) -> ProfilePlot | None:
    # A reference player that was run as a model serves as a reference too.
    others = cycle(("triangle", "diamond"))
    shapes = {
        f"wtd/{name}": "tick" if name == panel.standard else next(others)
        for name in (group.spec.references.players if group.spec.references else ())
    }
    stock = {row.model: row for row in rows if row.model in shapes and not row.settings}

    def tracks(row: Standing) -> Iterator[Track]:
        for skill in panel.skills:
            places = (
                (it, _place(it, skill))
                for it in stock.values()
                if it.model != row.model or row.settings
            )
            yield Track(skill, _place(row, skill), [(it, at.value) for it, at in places if at])

    players = [(row, list(tracks(row))) for row in rows if not row.reference]
    drawn = {it.model for _, each in players for track in each for it, _ in track.references}
    shapes = {model: shapes[model] for model in reversed(shapes) if model in drawn}
    return ProfilePlot(panel, players, shapes) if players else None


def _place(row: Standing, skill: SkillMeasure) -> Interval | None:
    if not (rate := row.skills.get(skill.key)):
        return None
    if skill.higher_is_better:
        return Interval(rate.value, rate.lower, rate.upper)
    return Interval(1 - rate.value, 1 - rate.upper, 1 - rate.lower)
