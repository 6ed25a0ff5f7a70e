"""The Inspect solvers."""

from wtd_eval.solvers.labyrinth import play

__all__ = ["play"]
