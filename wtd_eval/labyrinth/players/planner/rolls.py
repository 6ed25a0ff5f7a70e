"""The odds of the d20."""

from collections.abc import Mapping
from functools import cache

from wtd_eval.labyrinth.game.dice import rolled
from wtd_eval.labyrinth.game.terms import Band
from wtd_eval.labyrinth.game.view import View

_FACES = range(1, 21)


def band_odds(view: View, dc: int | None) -> Mapping[Band, float]:
    """The chance of each band against this DC, with the lamp as it is now."""
    assert dc is not None
    return _band_odds(view.difficulty.bonus, view.oil, dc)


def failure_chance(view: View, dc: int | None) -> float:
    """The chance of failing a roll on which the coin is offered, if any Fortune would be spent."""
    odds = band_odds(view, dc)
    failure = odds.get(Band.CRITICAL_FAILURE, 0) + odds[Band.FAILURE]
    return failure / 2 if view.fortune else failure


@cache
def _band_odds(bonus: int, oil: int, dc: int) -> Mapping[Band, float]:
    bands = [rolled(die, None, bonus, oil, 0, dc).band for die in _FACES]
    return {band: bands.count(band) / len(bands) for band in Band if band in bands}
