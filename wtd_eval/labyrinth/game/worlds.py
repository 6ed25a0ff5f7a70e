"""Other worlds, made from a difficulty by changing its size, its contents or its hunter."""

from dataclasses import replace
from typing import Any

from wtd_eval.labyrinth.game.rules import COUNTS, DIFFICULTIES, Difficulty, Span

_SHAPE = ("size", "heart_distance", *COUNTS)
_NEAREST_LAIR = 2


def world(base: Difficulty, **changes: Any) -> Difficulty:
    """The difficulty with some fields changed. A new `size` scales those that are not given."""
    size = changes.get("size", base.size)
    changed = replace(base if size == base.size else _scaled(base, size), **changes)
    return replace(changed, clear_detour=0) if is_reshaped(changed) else changed


def is_reshaped(difficulty: Difficulty) -> bool:
    """Whether a seed's labyrinth is other than at the difficulty of this name."""
    return _differs(difficulty, _SHAPE)


def is_other_world(difficulty: Difficulty) -> bool:
    """Whether it differs from the difficulty of its name by more than the turns and the map."""
    return _differs(difficulty, (*_SHAPE, "fortune", "tier"))


def _differs(difficulty: Difficulty, fields: tuple[str, ...]) -> bool:
    base = DIFFICULTIES.get(difficulty.name, difficulty)
    return any(getattr(difficulty, field) != getattr(base, field) for field in fields)


def _scaled(base: Difficulty, size: int) -> Difficulty:
    def scaled(number: int, power: int = 1) -> int:
        return int(number * size**power / base.size**power + 0.5)

    def span(name: str, power: int = 1) -> Span:
        least, most = getattr(base, name)
        return scaled(least, power), scaled(most, power)

    # Of two distances, one has a room that is not the plinth's.
    nearest, farthest = (max(each, _NEAREST_LAIR) for each in span("lair_distance"))
    counts: dict[str, Any] = {name: span(name, power=2) for name in COUNTS}
    return replace(
        base,
        size=size,
        turns=scaled(base.turns),
        heart_distance=span("heart_distance"),
        lair_distance=(nearest, max(farthest, nearest + 1)),
        **counts,
    )
