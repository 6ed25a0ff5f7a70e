"""Inline SVG. Positions are percentages, so a plot takes any width and its text keeps its size."""

from collections.abc import Iterable, Sequence
from html import escape
from math import ceil, floor, log10
from typing import NamedTuple

from wtd_eval.core.intervals import Interval


class Mark(NamedTuple):
    """How one entrant is drawn, wherever it appears."""

    style: str
    sign: str
    label: str


class Segment(NamedTuple):
    style: str
    share: float
    label: str


def stacked_bar(segments: Sequence[Segment]) -> str:
    shapes, left = [], 0.0
    for style, share, label in segments:
        if share:
            place = f'x="{_at(left)}" width="{_at(share)}" height="100%"'
            shapes.append(f'<rect class="{style}" {place}>{_tip(f"{label} {share:.1%}")}</rect>')
        if share >= 0.11:
            shapes.append(f'<text x="{_at(left + share / 2)}" y="50%">{share:.0%}</text>')
        left += share
    said = ", ".join(f"{label} {share:.0%}" for _, share, label in segments if share)
    return _svg("bar", said or "none", shapes)


def whisker(interval: Interval, low: float, high: float, style: str) -> str:
    """An interval on a scale from `low` to `high`, with a tick at zero."""
    value, lower, upper, zero = (
        _at((figure - low) / (high - low))
        for figure in (interval.value, interval.lower, interval.upper, 0)
    )
    shapes = [
        '<line class="grid" x2="100%" y1="50%" y2="50%"/>',
        f'<line class="zero" x1="{zero}" x2="{zero}" y2="100%"/>',
        f'<line class="span" x1="{lower}" x2="{upper}" y1="50%" y2="50%"/>',
        f'<circle cx="{value}" cy="50%" r="4.5"/>',
    ]
    return _svg(f"whisker {style}", f"{interval.lower:.1%} to {interval.upper:.1%}", shapes)


def by_turn(lines: Sequence[tuple[Mark, Sequence[float]]], title: str) -> str:
    """Shares from 0 to 1, as steps from turn 0."""
    turns = max(1, *(len(shares) - 1 for _, shares in lines))
    step = next(s * 10**e for e in range(9) for s in (1, 2, 5) if turns / (s * 10**e) <= 6)
    paths = []
    for mark, shares in reversed(lines):
        moves = "".join(
            f"H{turn}V{1 - share:.4f}"
            for turn, share in enumerate(shares)
            if turn and share != shares[turn - 1]
        )
        path = f"M0 {1 - shares[0]:.4f}{moves}H{turns}"
        paths.append(f'<path class="{mark.style}" d="{path}">{_tip(mark.label)}</path>')
    stretched = f'<svg viewBox="0 0 {turns} 1" preserveAspectRatio="none">{"".join(paths)}</svg>'
    ticks = [(turn / turns, f"{turn:,}") for turn in range(0, turns + 1, step)]
    return _chart(title, "turn", ticks, [stretched])


def scatter(dots: Sequence[tuple[Mark, float, Interval]], title: str, axis: str) -> str:
    """Scores with their intervals, against a positive count on a logarithmic scale."""
    powers = [log10(count) for _, count, _ in dots]
    low, high = floor(min(powers) - 0.05), ceil(max(powers) + 0.05)
    shapes = []
    for (mark, count, score), power in zip(dots, powers, strict=True):
        x, y = _at((power - low) / (high - low)), _at(1 - score.value)
        shapes.append(
            f'<g class="dot {mark.style}">{_tip(f"{mark.label}: {score.value:.1%}, {count:,.0f}")}'
            f'<line x1="{x}" x2="{x}" y1="{_at(1 - score.lower)}" y2="{_at(1 - score.upper)}"/>'
            f'<circle cx="{x}" cy="{y}" r="9"/><text x="{x}" y="{y}">{mark.sign}</text></g>'
        )
    ticks = [((power - low) / (high - low), _power(power)) for power in range(low, high + 1)]
    return _chart(title, axis, ticks, shapes)


def _chart(title: str, axis: str, ticks: list[tuple[float, str]], shapes: list[str]) -> str:
    frame = [
        f'<line class="grid" x2="100%" y1="{_at(1 - share)}" y2="{_at(1 - share)}"/>'
        f'<text class="y" x="-8" y="{_at(1 - share)}">{share:.0%}</text>'
        for share in (0, 0.25, 0.5, 0.75, 1)
    ]
    frame += [f'<text x="{_at(place)}" y="100%" dy="16">{text}</text>' for place, text in ticks]
    frame.append(f'<text x="50%" y="100%" dy="34">{escape(axis)}</text>')
    return f'<div class="frame">{_svg("chart", title, [*frame, *shapes])}</div>'


def _svg(style: str, label: str, shapes: Iterable[str]) -> str:
    return f'<svg class="{style}" role="img" aria-label="{escape(label)}">{"".join(shapes)}</svg>'


def _tip(text: str) -> str:
    return f"<title>{escape(text)}</title>"


def _at(share: float) -> str:
    return f"{share:.2%}"


def _power(power: int) -> str:
    thousands = min(max(power, 0) // 3, 3)
    return f"{10 ** (power - 3 * thousands):g}{('', 'k', 'M', 'B')[thousands]}"
