"""The Inspect scorers."""

from wtd_eval.scorers.adventure import progress
from wtd_eval.scorers.labyrinth import diagnosis, outcome

__all__ = ["diagnosis", "outcome", "progress"]
