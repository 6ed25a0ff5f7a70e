"""The public names of the engine. docs/api.md describes them."""

from wtd_eval.labyrinth.game import (
    Action,
    Call,
    Choice,
    Direction,
    Ending,
    Outcome,
    State,
    Tell,
    Verb,
    View,
    new_game,
    observe,
    step,
)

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
