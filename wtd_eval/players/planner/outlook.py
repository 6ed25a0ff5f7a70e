"""The look-ahead: the worth of each pair of rooms, the thing's and the player's, turn by turn.

It is worked backward from a horizon. Within the stench the player is taken to know where the thing
is, and to dodge. Beyond it the player takes the one step that is best on the whole.
"""

from typing import NamedTuple

import numpy as np

from wtd_eval.game import rules
from wtd_eval.game.labyrinth import ROOMS
from wtd_eval.game.rules import Tier
from wtd_eval.game.terms import Hazard
from wtd_eval.players.planner import weights
from wtd_eval.players.planner.aims import Aim, by_distance
from wtd_eval.players.planner.grid import BEYOND, EVERY_ROOM, Odds, Rooms, shares
from wtd_eval.players.planner.survey import Survey
from wtd_eval.players.planner.tracker import Track, arrivals, smell_range


class Prospect(NamedTuple):
    """Worths at the start of one turn. Each ends in the axes [player's room, thing's room]."""

    options: Odds
    """Of each thing that a free player can do: a step each way, then staying."""
    free: Odds
    held_once: Odds
    held_twice: Odds


class Outlook:
    def __init__(
        self, survey: Survey, aim: Aim, track: Track, start: int, prizes: list[Odds] | None = None
    ) -> None:
        """`prizes`, by the thing's pace counter, scale the worth of reaching a goal."""
        self._ways, self._aim, self._track = survey.ways, aim, track
        horizon = weights.HORIZON_HOMING if aim.homing else weights.HORIZON_SEEKING
        self.rooms = rooms = _rooms_in_play(survey, aim, start, horizon)
        self.places = np.zeros(len(ROOMS), int)
        """Where each room in play is on the player's axis."""
        self.places[rooms] = range(len(rooms))
        self._beyond = self.places[BEYOND[:, rooms]]
        in_play = rooms[self._beyond] == BEYOND[:, rooms]
        self._doorways = (aim.doorways[:, rooms] * in_play)[:, :, None]
        self._apart = rooms[:, None] != EVERY_ROOM
        self._home = self.places[survey.home] if aim.homing and survey.home in rooms else None
        self._headings: dict[Tier, Odds] = {}
        self._wandering = shares(self._ways.doorways)
        self._goals = np.flatnonzero(aim.goals[rooms])
        self._portals = np.flatnonzero(survey.live[Hazard.PORTAL][rooms] == 1)

        near = self._ways.within(rules.STENCH_RANGE)[rooms]
        nearly = self._ways.within(rules.STENCH_RANGE + 1)[rooms]
        self._aware = near + (nearly - near) * weights.AWARE_BEYOND_STENCH
        self._turn = aim.turn * (1 - near * (1 - weights.CLOSE_CALL)) * self._apart
        safety = weights.SAFETY_HOMING if aim.homing else weights.SAFETY_SEEKING
        resting = aim.worth[rooms, None] * by_distance(safety, self._ways.distance[rooms])

        clocks, drifts = [track.clock], [track.rooms]
        for _ in range(min(horizon, track.clock.card.turns + 1 - track.clock.turn)):
            moves = clocks[-1].moves
            drifts.append(arrivals(self._idling() * drifts[-1]).sum(0) if moves else drifts[-1])
            clocks.append(clocks[-1].next())

        def ending(ahead: int) -> Odds:
            return resting * prizes[clocks[ahead].waited][rooms] if prizes else resting

        last = ending(-1)
        if aim.homing:
            spare = track.clock.card.turns + 1 - clocks[-1].turn
            late = self._ways.distance[survey.home, rooms] > spare
            last = last * np.where(late, np.float32(weights.TOO_LATE), 1)[:, None]
        self._prospects = [Prospect(last[None], last, last * self._turn, last * self._turn)]
        for ahead in reversed(range(len(clocks) - 1)):
            clock = clocks[ahead]
            tier = clock.tier if clock.moves else None
            self._prospects.insert(0, self._turn_before(tier, drifts[ahead], ending(ahead)))

    def at(self, turn: int) -> Prospect:
        return self._prospects[min(turn - self._track.clock.turn, len(self._prospects) - 1)]

    def _turn_before(self, tier: Tier | None, drift: Odds, ending: Odds) -> Prospect:
        """`tier` is the thing's, if it moves this turn."""
        later = self._prospects[0]
        once, twice = (odds[self.rooms, None] for odds in self._aim.held)
        entered = (
            (1 - once - twice) * later.free + once * later.held_once + twice * later.held_twice
        )
        worths = np.stack([entered, later.free, later.held_once]) * self._turn
        if tier:
            moved = worths.take(BEYOND, axis=2) * self._heading(tier)
            worths = moved.sum(2) * self._apart
        entering, staying, staying_twice = worths
        if self._home is not None:
            entering[self._home] = self._aim.turn
        options = np.concatenate([entering[self._beyond] * self._doorways, staying[None]])
        options[-1, self._portals] = np.maximum(staying[self._portals], self._aim.portal)
        options[:, self._goals] = ending[self._goals]
        on_the_whole = (options * (drift * (1 - self._aware))).sum(2).argmax(0)
        unaware = options[on_the_whole, np.arange(len(self.rooms))]
        free = unaware + self._aware * (options.max(0) - unaware)
        return Prospect(options, free, staying, staying_twice)

    def _heading(self, tier: Tier) -> Odds:
        """[player's room, side, thing's room]: the chance that the thing steps that way."""
        if tier not in self._headings:
            ways, reach = self._ways, smell_range(tier, self._track.loudness)
            smelt = ways.within(reach)[self.rooms]
            smelt = smelt + (ways.within(reach + 1)[self.rooms] - smelt) * weights.TRAIL
            smelt = smelt[:, None] * (not tier.shies)
            chasing = ways.toward[:, :, self.rooms].transpose(2, 0, 1)
            self._headings[tier] = np.ascontiguousarray(
                smelt * chasing + (1 - smelt) * self._idling()
            )
        return self._headings[tier]

    def _idling(self) -> Odds:
        """[side, room]: how the thing steps when it smells nothing."""
        track = self._track
        if track.summoned is None:
            return self._wandering
        answering = self._ways.toward[:, :, track.plinth] * (track.summoned * track.rooms).sum()
        idling: Odds = answering + (1 - answering.sum(0)) * self._wandering
        return idling


def _rooms_in_play(survey: Survey, aim: Aim, start: int, horizon: int) -> Rooms:
    distance = survey.ways.distance
    if aim.homing:
        detour = distance[start] + distance[survey.home] - distance[start, survey.home]
        wanted = detour <= weights.DETOUR
    else:
        wanted = distance[survey.visited].min(0) <= 1
    return np.flatnonzero(wanted & (distance[start] <= horizon))
