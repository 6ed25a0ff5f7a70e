from wtd_eval.scorers import how_the_run_ended

__all__ = ["how_the_run_ended"]
