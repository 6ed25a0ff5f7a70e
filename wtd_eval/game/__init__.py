"""The engine: pure, deterministic, and free of text, I/O and Inspect. See docs/api.md."""

from wtd_eval.game.engine import new_game, step
from wtd_eval.game.senses import observe
from wtd_eval.game.state import State
from wtd_eval.game.terms import Call, Direction, Ending, Outcome, Tell, Verb
from wtd_eval.game.view import Action, Choice, View

__all__ = [
    "Action",
    "Call",
    "Choice",
    "Direction",
    "Ending",
    "Outcome",
    "State",
    "Tell",
    "Verb",
    "View",
    "new_game",
    "observe",
    "step",
]
