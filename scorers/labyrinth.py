from wtd_eval.scorers import diagnosis, outcome

__all__ = ["diagnosis", "outcome"]
