"""What the planner is making for, and what each room is worth to it, leaving the thing aside."""

import numpy as np

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.terms import Hazard, Heart, Tell
from wtd_eval.labyrinth.players.planner import weights
from wtd_eval.labyrinth.players.planner.arrays import Odds, looked_up, shares
from wtd_eval.labyrinth.players.planner.beliefs import Beliefs
from wtd_eval.labyrinth.players.planner.landmarks import Landmarks


class Aim:
    """A plan's worth is a product of factors, each the share of it that something leaves."""

    def __init__(self, beliefs: Beliefs, landmarks: Landmarks) -> None:
        self.heart = heart = _fetchable(beliefs, landmarks)
        """The chance that the Heart is in each room. None once the planner is going home."""
        self.homing = heart is None
        self.goals = beliefs.lattice.mask([beliefs.home]) if self.homing else ~beliefs.visited
        self.turn = turn = weights.TURN_HOMING
        """The factor for each turn that passes."""
        worth: Odds = self.goals.astype(np.float32)
        if heart is not None:
            spare = max(float((heart * _spare_turns(beliefs)).sum()), 0)
            cost = weights.TURN_COST + weights.HASTE / (spare + weights.HASTE_EASED)
            self.turn = turn = 1 - cost
            # Platforms differ in a power's last bit, so it is worked out more finely than kept.
            promise = _promise(beliefs, heart).astype(float) ** (weights.PATIENCE * cost)
            worth *= promise.astype(np.float32)
        self.held = once, twice = _held(beliefs)
        """The chance that each room holds whoever walks in for one turn, and for two."""
        entering, self.blind = _entering(beliefs, self.homing, turn)
        known, beyond = beliefs.ways.doorways, beliefs.lattice.beyond
        self.doorways = np.where(known == 1, known, np.ceil(known) * weights.UNSEEN_DOORWAY)
        """[side, room]: the factor for leaving that way, apart from being held up."""
        self.doorways *= entering[beyond]
        steps = self.doorways * (turn * (1 - (once + 2 * twice) * (1 - turn)))[beyond]
        steps *= ~self.goals
        while ((better := np.maximum(worth, (steps * worth[beyond]).max(0))) != worth).any():
            worth = better
        self.worth = worth
        """The worth of standing in each room, with nothing holding the list."""
        share = weights.PORTAL_HOMING if self.homing else weights.PORTAL_SEEKING
        self.portal = _crossing(beliefs, worth) * share


def _fetchable(beliefs: Beliefs, landmarks: Landmarks) -> Odds | None:
    """The Heart's odds among the rooms that there is time to fetch it from. None if hopeless."""
    if beliefs.view.heart is not Heart.ON_PLINTH:
        return None
    reachable = landmarks.heart() * looked_up(weights.IN_TIME, _spare_turns(beliefs))
    return shares(reachable) if reachable.sum() >= weights.LEAST_HOPE else None


def _promise(beliefs: Beliefs, heart: Odds) -> Odds:
    """A room is the better goal, the nearer the Heart is likely to be."""
    smelt = any(Tell.COPPER in (sight.tells or ()) for _, sight in beliefs.sights)
    table: tuple[float, ...] = weights.PROMISE_SMELT if smelt else weights.PROMISE
    if beliefs.plinth is not None:
        farthest = 2 * max(beliefs.view.difficulty.heart_distance) + weights.MARKED_RANGE
        table = tuple(1 / (1 << doorways) for doorways in range(farthest + 1))
    promise: Odds = (looked_up(table, beliefs.ways.distance) * heart[:, None]).sum(0)
    return promise


def _spare_turns(beliefs: Beliefs) -> Odds:
    """For each room, the turns left over after going to it and then home."""
    distance = beliefs.ways.distance
    spare: Odds = beliefs.view.turns_left - distance[beliefs.here] - distance[beliefs.home]
    return spare


def _entering(beliefs: Beliefs, home: bool, turn: float) -> tuple[Odds, Odds]:
    """The factor for walking into each room, and the further one for not looking first."""
    left = dict(weights.HAZARD_HOMING if home else weights.HAZARD_SEEKING)
    pits = beliefs.live[Hazard.PIT]
    blindly = 1 - pits * (1 - left.pop(Hazard.PIT) * (1 - beliefs.failure_chance(rules.PIT_DC)))
    # On the way out there is time to look, and to turn aside from a pit.
    looking = (pits < 1) * (1 - pits * weights.TURNING_ASIDE) * (0 if home else turn)
    entering = np.maximum(blindly, looking)
    blind = blindly / entering
    entering *= 1 - beliefs.creatures * (1 - weights.CREATURE)
    for kind, share in left.items():
        entering *= 1 - beliefs.live[kind] * (1 - share)
    return entering, blind


def _held(beliefs: Beliefs) -> tuple[Odds, Odds]:
    stuck = beliefs.stuck
    once, twice = beliefs.creatures * stuck * (1 - stuck), beliefs.creatures * stuck * stuck
    for kind, (one_turn, two_turns) in weights.HELD_TURNS.items():
        once, twice = once + beliefs.live[kind] * one_turn, twice + beliefs.live[kind] * two_turns
    return once, twice


def _crossing(beliefs: Beliefs, worth: Odds) -> float:
    """The mean worth of the rooms that a portal may lead to. With no map it loses the way home."""
    depth = beliefs.ways.distance[beliefs.home]
    deepest = weights.DEEPEST_LANDING * beliefs.lattice.size
    landings = (depth >= rules.LANDING_FROM_ENTRANCE) & (depth <= deepest)
    in_time = looked_up(weights.IN_TIME, beliefs.view.turns_left - depth)
    return float((worth * in_time)[landings].mean()) if beliefs.view.chart and landings.any() else 0
