"""How a game describes its runs to the replay page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReplaySpec:
    scripts: tuple[str, ...]
    """The files that draw its runs."""
