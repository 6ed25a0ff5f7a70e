"""The Inspect solvers."""

from wtd_eval.solvers.by_requests import play

__all__ = ["play"]
