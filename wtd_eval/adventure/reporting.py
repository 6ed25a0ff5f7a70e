"""What the report shows of this game."""

from wtd_eval.core.reporting import ReportSpec

REPORT = ReportSpec(scores=("progress", "victory"))
