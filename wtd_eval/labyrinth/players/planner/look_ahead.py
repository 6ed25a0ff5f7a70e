"""The look-ahead: the worth of each pair of rooms, the thing's and the player's, turn by turn.

It is worked backward from a horizon. Within the stench the player is taken to know where the thing
is, and to dodge. Beyond it the player takes the one step that is best on the whole.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.rules import Tier
from wtd_eval.labyrinth.game.terms import Hazard
from wtd_eval.labyrinth.game.thing import smell_range
from wtd_eval.labyrinth.knowledge.threat import Clock
from wtd_eval.labyrinth.players.planner import weights
from wtd_eval.labyrinth.players.planner.aims import Aim
from wtd_eval.labyrinth.players.planner.arrays import Odds, Rooms, looked_up, shares
from wtd_eval.labyrinth.players.planner.beliefs import Beliefs
from wtd_eval.labyrinth.players.planner.hunt import Hunt


class Prospect(NamedTuple):
    """Worths at the start of one turn. Each ends in the axes [player's room, thing's room]."""

    options: Odds
    """The worth of each thing that a free player can do: a step each way, then staying."""
    free: Odds
    held_once: Odds
    held_twice: Odds


class LookAhead:
    def __init__(self, beliefs: Beliefs, aim: Aim, hunt: Hunt) -> None:
        self._ways, self._aim, self._hunt = beliefs.ways, aim, hunt
        horizon = weights.HORIZON_HOMING if aim.homing else weights.HORIZON_SEEKING
        self._rooms = rooms = _rooms_in_play(beliefs, aim, horizon)
        self.places = np.zeros_like(beliefs.lattice.rooms)
        """Where each room in play is on the player's axis."""
        self.places[rooms] = range(len(rooms))

        beyond = beliefs.lattice.beyond[:, rooms]
        self._beyond = self.places[beyond]
        in_play = rooms[self._beyond] == beyond
        self._doorways = (aim.doorways[:, rooms] * in_play)[:, :, None]
        self._held = [odds[rooms, None] for odds in aim.held]
        self._goals = np.flatnonzero(aim.goals[rooms])
        self._portals = np.flatnonzero(beliefs.live[Hazard.PORTAL][rooms] == 1)

        if hunt.clock.difficulty.tier:
            self._distance = self._ways.distance[rooms]
            self._aware = self._ways.within(rules.STENCH_RANGE)[rooms]
        else:
            self._distance = np.full((len(rooms), 1), len(self.places), np.int16)
            self._aware = np.zeros((len(rooms), 1), np.float32)
        self._apart = self._distance > 0
        self._turn = aim.turn * (1 - self._aware * (1 - weights.CLOSE_CALL)) * self._apart
        self._headings: dict[Tier, Odds] = {}
        self._prospects = self._worked_backward(horizon)

    def at(self, turn: int) -> Prospect:
        return self._prospects[min(turn - self._hunt.clock.turn, len(self._prospects) - 1)]

    def _worked_backward(self, horizon: int) -> list[Prospect]:
        aim, rooms, distance = self._aim, self._rooms, self._ways.distance
        # Where the thing would drift if the player kept out of its way.
        clocks, drifts = [self._hunt.clock], [self._hunt.rooms]
        turns_left = clocks[0].difficulty.turns_left(clocks[0].turn)
        for _ in range(horizon := min(horizon, turns_left)):
            drift = drifts[-1]
            if clocks[-1].moves:
                drift = self._ways.lattice.arrivals(self._idling * drift).sum(0)
            drifts.append(drift)
            clocks.append(clocks[-1].next())

        safety = weights.SAFETY_HOMING if aim.homing else weights.SAFETY_SEEKING
        stopping = aim.worth[rooms, None] * looked_up(safety, self._distance)
        last = stopping.copy()
        if aim.homing:
            last[distance[self._hunt.home, rooms] > turns_left - horizon] *= weights.TOO_LATE
        held = last * self._turn
        prospects = [Prospect(options=last[None], free=last, held_once=held, held_twice=held)]
        for clock, drift in zip(clocks[-2::-1], drifts[-2::-1], strict=True):
            prospects.append(self._turn_before(prospects[-1], clock, drift, stopping))
        return prospects[::-1]

    def _turn_before(self, later: Prospect, clock: Clock, drift: Odds, stopping: Odds) -> Prospect:
        once, twice = self._held
        _, free, held_once, held_twice = later
        entered = free + once * (held_once - free) + twice * (held_twice - free)
        worths: Odds = np.array([entered, free, held_once]) * self._turn
        if clock.moves:
            worths = _after_step(worths, self._heading(clock.tier), self._ways.lattice.shifts)
        entering, staying, staying_twice = worths
        if self._aim.homing:
            entering[self._goals] = self._aim.turn  # Whoever is there.
        options = np.concatenate([entering[self._beyond] * self._doorways, staying[None]])
        options[-1, self._portals] = np.maximum(staying[self._portals], self._aim.portal)
        options[:, self._goals] = stopping[self._goals]
        on_the_whole = (options * (drift * (1 - self._aware))).sum(2).argmax(0)
        unaware = options[on_the_whole, np.arange(len(self._rooms))]
        free = unaware + self._aware * (options.max(0) - unaware)
        return Prospect(options=options, free=free, held_once=staying, held_twice=staying_twice)

    def _heading(self, tier: Tier) -> Odds:
        """[side, player's room, thing's room]: the chance that the thing steps that way."""
        if tier not in self._headings:
            ways, smell = self._ways, smell_range(tier, self._hunt.loudness)
            smelt = ways.within(smell)[self._rooms]
            smelt = smelt + (ways.within(smell + 1)[self._rooms] - smelt) * weights.TRAIL
            smelt = smelt[:, None] * (not tier.shies)
            chasing = ways.toward[self._rooms]
            heading = (smelt * chasing + (1 - smelt) * self._idling) * self._apart[:, None]
            self._headings[tier] = heading.transpose(1, 0, 2).copy()
        return self._headings[tier]

    @cached_property
    def _idling(self) -> Odds:
        """[side, room]: how the thing steps when it smells nothing."""
        hunt, wandering = self._hunt, shares(self._ways.doorways)
        if hunt.summoned is None:
            return wandering
        answering = self._ways.toward[hunt.plinth] * (hunt.summoned * hunt.rooms).sum()
        idling: Odds = answering + (1 - answering.sum(0)) * wandering
        return idling


def _after_step(worths: Odds, heading: Odds, shifts: list[int]) -> Odds:
    """The worths before the thing's step, from those after it."""
    # In a flat array a step is a shift. What a shift wraps round is behind a wall, and counts 0.
    flat = worths.reshape(len(worths), -1)
    total = np.zeros_like(flat)
    for chance, shift in zip(heading.reshape(len(heading), -1), shifts, strict=True):
        if shift > 0:
            total[:, :-shift] += flat[:, shift:] * chance[:-shift]
        else:
            total[:, -shift:] += flat[:, :shift] * chance[-shift:]
    return total.reshape(worths.shape)


def _rooms_in_play(beliefs: Beliefs, aim: Aim, horizon: int) -> Rooms:
    distance, here = beliefs.ways.distance, beliefs.here
    if aim.homing:
        detour = distance[here] + distance[beliefs.home] - distance[here, beliefs.home]
        wanted = detour <= weights.DETOUR
    else:
        wanted = distance[beliefs.visited].min(0) <= 1
    return np.flatnonzero(wanted & (distance[here] <= horizon))
