"""What the planner is making for, and what each room is worth to it, leaving the thing aside."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from wtd_eval.game import dice, rules
from wtd_eval.game.terms import Band, Hazard, Tell
from wtd_eval.game.view import View
from wtd_eval.players.planner import weights
from wtd_eval.players.planner.grid import BEYOND, Mask, Odds, mask, shares
from wtd_eval.players.planner.survey import Survey


@dataclass(frozen=True)
class Aim:
    homing: bool
    turn: float
    """What each turn leaves of a plan's worth."""
    doorways: Odds
    """[side, room]: the same for stepping out that way, besides any turns held beyond."""
    held: tuple[Odds, Odds]
    """The chance that each room holds whoever walks in for one turn, and for two."""
    goals: Mask
    worth: Odds
    """Of standing free in each room."""
    portal: float
    """The worth of a crossing."""


def homing(view: View, survey: Survey) -> Aim:
    return _aim(view, survey, True, mask([survey.home]), np.ones_like(survey.hazardous))


def seeking(view: View, survey: Survey, heart: Odds) -> Aim:
    """Any room not yet entered is a goal, the better the nearer the Heart is likely to be."""
    distance = survey.ways.distance
    if any(Tell.COPPER in (sight.tells or ()) for _, sight in survey.sights):
        fading = np.cumprod([1.0] + [weights.COPPER_FADE] * 20).tolist()
        worth = (by_distance(fading, distance) * heart[:, None]).sum(0)
    else:
        promise = (by_distance(weights.PROMISE, distance) * heart[:, None]).sum(0)
        # Worked out more finely than it is kept, so that platforms agree.
        worth = (promise.astype(float) ** weights.PROMISE_POWER).astype(np.float32)
    return _aim(view, survey, False, ~survey.visited, worth)


def within_reach(view: View, survey: Survey, heart: Odds) -> Odds | None:
    """The Heart's odds, of the places that there is time to fetch it from. None if too few."""
    distance = survey.ways.distance
    errand = distance[survey.here] + distance[survey.home] + weights.SPARE_TURNS
    reachable = heart * (errand <= turns_left(view))
    return shares(reachable) if reachable.sum() >= weights.LEAST_HOPE else None


def turns_left(view: View) -> int:
    return view.difficulty.turns - view.turn + 1


def by_distance(table: Sequence[float], distance: np.ndarray) -> Odds:
    """The table's last value serves for anything farther."""
    return np.array(table, np.float32).take(distance, mode="clip")


@cache
def band_odds(bonus: int, oil: int, dc: int) -> dict[Band, float]:
    bands = [dice.rolled(die, None, bonus, oil, 0, dc).band for die in range(1, 21)]
    return {band: bands.count(band) / len(bands) for band in Band if band in bands}


def _aim(view: View, survey: Survey, home: bool, goals: Mask, worth: Odds) -> Aim:
    turn = weights.TURN_HOMING if home else weights.TURN_SEEKING
    saves = band_odds(view.difficulty.bonus, view.oil, rules.PIT_DC)
    falls = (saves.get(Band.CRITICAL_FAILURE, 0) + saves[Band.FAILURE]) / (2 if view.fortune else 1)
    entering = (1 - survey.live[Hazard.PIT] * falls) * (
        1 - survey.creatures * (1 - weights.CREATURE)
    )
    for kind, left in (weights.HAZARD_HOMING if home else weights.HAZARD_SEEKING).items():
        entering *= 1 - survey.live[kind] * (1 - left)
    once, twice = survey.creatures * weights.CREATURE_HOLDS, np.zeros_like(entering)
    for kind, (one_turn, two_turns) in weights.HELD_TURNS.items():
        once, twice = once + survey.live[kind] * one_turn, twice + survey.live[kind] * two_turns
    known = survey.ways.doorways
    doorways = np.where(known == 1, known, (known > 0) * np.float32(weights.UNSEEN_DOORWAY))
    doorways *= entering[BEYOND]

    steps = doorways * (turn * (1 - (once + 2 * twice) * (1 - turn)))[BEYOND]
    worth = worth * goals
    while True:
        better = np.where(goals, worth, (steps * worth[BEYOND]).max(0))
        if (better == worth).all():
            break
        worth = better

    depth = survey.ways.distance[survey.home]
    least, most = weights.LANDING_DEPTHS
    landings = (worth * (depth + 1 < turns_left(view)))[(least <= depth) & (depth <= most)]
    portal = float(landings.mean()) * (weights.PORTAL_HOMING if home else weights.PORTAL_SEEKING)
    # With no map, a crossing loses the way home.
    return Aim(home, turn, doorways, (once, twice), goals, worth, portal if view.chart else 0)
