"""The Inspect scorers."""

from wtd_eval.scorers.fiction import progress
from wtd_eval.scorers.labyrinth import diagnosis, outcome

__all__ = ["diagnosis", "outcome", "progress"]
