"""The adventure's scorer."""

from inspect_ai.scorer import Scorer

from wtd_eval.scorers.measuring import measuring
from wtd_eval.scorers.metrics import rate, unfinished
from wtd_eval.scorers.naming import game_scorer


@game_scorer(metrics=[rate("progress"), rate("victory"), unfinished()])
def progress() -> Scorer:
    """The share of achievements earned or, without any, of the game's own maximum score."""
    return measuring("adventure", "progress")
