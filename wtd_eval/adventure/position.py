"""Where a run stands between two turns."""

from pydantic import BaseModel

from wtd_eval.adventure.record import Ending, GameScore


class Position(BaseModel):
    """All that one turn hands to the next. Saves store it, so fields are only ever added."""

    seed: int
    typed: list[str]
    turn: int = 0
    """The turns played."""
    output: str
    """The last thing that the story said."""
    lost_last_turn: bool = False
    scratchpad: str = ""
    earned: list[str] = []
    game_score: GameScore | None = None
    ending: Ending | None = None
    input_tokens: int = 0
    output_tokens: int = 0
