"""Names that the estimate takes from `core`."""

from wtd_eval.core.intervals import Z
from wtd_eval.core.power import detectable_gap

__all__ = ["Z", "detectable_gap"]
