"""The Inspect solvers."""

from wtd_eval.solvers.playing import play

__all__ = ["play"]
