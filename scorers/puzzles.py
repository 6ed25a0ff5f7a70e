from wtd_eval.scorers import solved

__all__ = ["solved"]
