"""Kept for `tables.py`."""

from wtd_eval.review.runs import in_order

__all__ = ["in_order"]
