"""The turns, and the thing's pace through them, which a player can count exactly."""

from typing import NamedTuple

from wtd_eval.labyrinth.game.rules import TIERS, Difficulty, Tier


class Clock(NamedTuple):
    difficulty: Difficulty
    turn: int = 1
    waited: int = 0
    """Turns since the thing last moved."""
    taken_on: int | None = None
    """The turn on which the Heart was first taken."""

    @property
    def tier(self) -> Tier:
        return TIERS[self.difficulty.tier_on(self.turn, self.taken_on)]

    @property
    def moves(self) -> bool:
        """Whether the thing moves at the end of this turn."""
        return self.difficulty.tier > 0 and self.waited + 1 >= self.tier.pace

    def next(self) -> "Clock":
        return self._replace(turn=self.turn + 1, waited=0 if self.moves else self.waited + 1)
