"""The Inspect scorers."""

from wtd_eval.scorers.adventure import progress
from wtd_eval.scorers.labyrinth import diagnosis, outcome
from wtd_eval.scorers.puzzles import solved

__all__ = ["diagnosis", "outcome", "progress", "solved"]
