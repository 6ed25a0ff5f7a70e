from wtd_eval.scorers import progress

__all__ = ["progress"]
