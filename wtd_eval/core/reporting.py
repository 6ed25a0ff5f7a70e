"""How a game describes its runs to the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReportSpec:
    scores: tuple[str, ...]
    """The figures from 0 to 1, which get intervals. The first ranks the players."""
