"""The Inspect scorers."""

from wtd_eval.scorers.labyrinth import diagnosis, outcome

__all__ = ["diagnosis", "outcome"]
