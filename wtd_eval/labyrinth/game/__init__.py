"""The rules and the View. They are pure and deterministic, and use no text, I/O or Inspect.

The names below are public, as `wtd_eval.game`.
"""

from wtd_eval.labyrinth.game.engine import new_game, step
from wtd_eval.labyrinth.game.senses import observe
from wtd_eval.labyrinth.game.state import State
from wtd_eval.labyrinth.game.terms import Call, Direction, Ending, Outcome, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, Choice, View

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
