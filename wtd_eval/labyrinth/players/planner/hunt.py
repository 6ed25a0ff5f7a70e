"""Where the thing can be: its rules run forward from the lair, and checked against each sight."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

import numpy as np

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.rules import GROWL_RANGE, STENCH_RANGE
from wtd_eval.labyrinth.game.terms import Band, Direction, Event, Heart, Kind, Mark, Tell, Verb
from wtd_eval.labyrinth.game.thing import smell_range
from wtd_eval.labyrinth.game.view import Action, Entry, Sight
from wtd_eval.labyrinth.knowledge.threat import Clock
from wtd_eval.labyrinth.players.planner.arrays import SIDES, Odds, Ways, shares
from wtd_eval.labyrinth.players.planner.beliefs import Beliefs
from wtd_eval.labyrinth.players.planner.landmarks import Landmarks

TAMINGS = (Event.TAMED_SKITTISH, Event.TAMED_STEADY, Event.TAMED_BRAVE)

_FLOOR = np.float32(1e-7)
"""Left in every room, since the model is inexact and a sight must never rule out everything."""


class Hunt(NamedTuple):
    """The hunt at one moment. What the odds lack of 1 is the chance of having been caught."""

    ways: Ways
    home: int
    clock: Clock
    odds: Odds
    """The chance of each of the thing's last steps and rooms, indexed [last step, room].

    In a world with no thing there is one room, which is nowhere.
    """
    scent: Mapping[int, float]
    plinth: int | None = None
    summoned: Odds | None = None
    """The part of each room's odds in which it is still making for the plinth."""
    cover: int = 0
    quiet: bool = False

    @property
    def rooms(self) -> Odds:
        rooms: Odds = self.odds.sum(0)
        return rooms

    def after(self, action: Action, band: Band, room: int) -> Self:
        """Once an action has been rolled, has left the player in `room`, and its turns are over."""
        rule, scent = rules.RULES[action.verb], dict(self.scent)
        if not self.clock.difficulty.tier:
            return self._replace(clock=self.clock._replace(turn=self.clock.turn + rule.turns[band]))
        if action.verb is Verb.SEND and action.direction:
            lured = self.ways.lattice.neighbours[room][action.direction]
            scent[lured] = scent.get(lured, 0) + rules.LURE_SCENT[rule.effect[band]]
        cover = rules.PORTAL_COVER + 1 if action.verb is Verb.ENTER else self.cover
        if not cover:
            laid = rule.scent[band]
            if band is Band.CRITICAL_FAILURE:
                laid += rules.CRITICAL_FAILURE_SCENT
            scent[room] = scent.get(room, 0) + laid * self.loudness
        hunt = self._replace(odds=_not_in(self.odds, room), scent=scent, cover=cover)
        for _ in range(rule.turns[band]):
            hunt = hunt._turn_passed(room)
        return hunt

    @property
    def loudness(self) -> float:
        carrying = rules.HEART_SCENT_FACTOR if self.plinth is not None else 1
        return carrying * (rules.QUIET_ONE_SCENT_FACTOR if self.quiet else 1)

    def heart_taken(self, room: int) -> Self:
        return self._replace(
            clock=self.clock._replace(taken_on=self.clock.turn),
            scent={**self.scent, room: rules.HEART_TAKING_SCENT},
            plinth=room,
            summoned=self.ways.lattice.full(1),
        )

    def seen(self, fit: Odds) -> Self:
        odds = (self.odds + _FLOOR) * fit
        return self._replace(odds=odds / max(odds.sum(), _FLOOR))

    def _turn_passed(self, room: int) -> Self:
        odds, summoned = self.odds, self.summoned
        if (moves := self.clock.moves) or summoned is not None:
            heading, unsmelt = self._following_scent()
            if summoned is not None:
                summoned = summoned * unsmelt
            if moves:
                odds, summoned = self._moved(heading, unsmelt, summoned)
        scent = {
            place: faded
            for place, amount in self.scent.items()
            if (faded := amount * rules.SCENT_FADE) >= rules.SCENT_FLOOR
        }
        return self._replace(
            clock=self.clock.next(),
            odds=_not_in(odds, room),
            scent=scent,
            summoned=summoned,
            cover=max(self.cover - 1, 0),
        )

    def _following_scent(self) -> tuple[Odds, Odds]:
        """For each room, the chance that scent draws it each way, and that it smells none."""
        tier, ways = self.clock.tier, self.ways
        heading, unsmelt = np.zeros_like(ways.doorways), ways.lattice.full(1)
        if not tier.shies:
            for room, amount in sorted(self.scent.items(), key=lambda it: (-it[1], it[0])):
                smelt = unsmelt * ways.within(smell_range(tier, amount))[room]
                heading += smelt * ways.toward[room]
                unsmelt = unsmelt - smelt
        return heading, unsmelt

    def _moved(self, heading: Odds, idle: Odds, summoned: Odds | None) -> tuple[Odds, Odds | None]:
        ways, rooms = self.ways, self.rooms
        if summoned is not None:
            answering = summoned * ways.toward[self.plinth]
            heading = heading + answering
            if self.clock.tier.guards_entrance:
                heading += (idle - summoned) * ways.toward[self.home]
        wandering = np.maximum(1 - heading.sum(0), 0) * (ways.onward * self.odds).sum(1)
        odds = ways.lattice.arrivals(heading * rooms + wandering)
        if summoned is not None:
            summoned = ways.lattice.arrivals(answering * rooms).sum(0) / (odds.sum(0) + _FLOOR)
        return odds, summoned


def track_thing(beliefs: Beliefs, landmarks: Landmarks) -> Hunt:
    """The whole log is gone over each time, as doorways found since shed light on old smells."""
    view, ways = beliefs.view, beliefs.ways
    if not view.difficulty.tier:
        nowhere = np.ones((1, 1), np.float32)
        return Hunt(ways, beliefs.home, Clock(view.difficulty, view.turn), nowhere, scent={})
    began = landmarks.lair() if view.log_is_whole else ways.lattice.full(1)
    odds = np.tile(began / len(SIDES), (len(SIDES), 1))
    hunt = Hunt(ways, beliefs.home, Clock(view.difficulty), odds, scent={})
    companion = None
    if not view.log_is_whole:
        if view.companion and not any(entry.action.verb is Verb.TAME for entry in view.log):
            companion = view.companion.kind
        hunt = _joined_late(hunt, beliefs, companion)
    for entry, (room, sight) in zip(view.log, beliefs.sights[1:], strict=True):
        companion = _companion_after(entry, companion)
        if Event.TOOK_HEART in entry.events:
            hunt = hunt.heart_taken(room)
        if entry.result.band is not None:
            hunt = hunt._replace(quiet=companion is Kind.QUIET_ONE)
            hunt = hunt.after(entry.action, entry.result.band, room)
        hunt = hunt.seen(_likelihood(ways, room, sight, companion is Kind.GRELLHOUND))
    return hunt


def _joined_late(hunt: Hunt, beliefs: Beliefs, companion: Kind | None) -> Hunt:
    """The hunt at the opening of a log whose start is not shown."""
    view, room = beliefs.view, beliefs.sights[0][0]
    turn = view.log[0].turn if view.log else view.turn
    clock, plinth = hunt.clock, None
    if view.heart is Heart.CARRIED and not any(Event.TOOK_HEART in it.events for it in view.log):
        # It is taken to have come straight from the plinth.
        plinth = next(room for room, mark in beliefs.marks.items() if mark is Mark.PLINTH)
        clock = clock._replace(taken_on=turn - 1 - int(beliefs.ways.distance[plinth, room]))
    while clock.turn < turn:
        clock = clock.next()
    hunt = hunt._replace(clock=clock, plinth=plinth, quiet=companion is Kind.QUIET_ONE)
    hunt = hunt._replace(scent={room: hunt.loudness * rules.SCENT_FADE})
    return hunt.seen(_likelihood(beliefs.ways, room, view.opening, companion is Kind.GRELLHOUND))


def _companion_after(entry: Entry, companion: Kind | None) -> Kind | None:
    if any(event in TAMINGS for event in entry.result.events):
        return entry.action.creature
    gone = entry.action.verb is Verb.SEND or Event.COMPANION_BOLTS in entry.result.events
    return None if gone else companion


def _likelihood(ways: Ways, room: int, sight: Sight, hound: bool) -> Odds:
    """For each room, the chance of this sight if the thing is there."""
    odds: Odds = 1 - ways.within(0)[room]
    if Tell.STENCH in (sight.tells or ()):
        odds *= ways.within(STENCH_RANGE)[room]
        for way in sight.doorways:
            if not way.bearing_unbought:
                through = _through(ways, room, way.direction)
                odds *= through > 0 if Tell.STENCH in (way.through or ()) else 1 - through
    elif sight.tells is not None:
        odds *= 1 - ways.within(STENCH_RANGE)[room]
    if growl := sight.growl:
        odds *= ways.within(growl.distance)[room] - ways.within(growl.distance - 1)[room]
        if growl.direction:
            odds *= ways.within(0)[ways.lattice.neighbours[room][growl.direction]]
    elif hound:
        odds *= 1 - ways.within(GROWL_RANGE)[room]
    return odds


def sensings(ways: Ways, room: int, focused: Iterable[Direction]) -> Odds:
    """[sensing, thing's room]: the chance of each bearing, of a bare stench, and of none."""
    stench = ways.within(STENCH_RANGE)[room]
    bearings = np.array([_through(ways, room, direction) for direction in focused])
    if not bearings.size:
        return np.array([stench, 1 - stench])
    bearings = shares(bearings) * np.minimum(bearings.sum(0), stench)
    return np.array([*bearings, stench - bearings.sum(0), 1 - stench])


def _through(ways: Ways, room: int, direction: Direction) -> Odds:
    """For each room, the chance that a stench from it comes through this doorway."""
    odds: Odds = ways.within(STENCH_RANGE - 1)[ways.lattice.neighbours[room][direction]]
    return odds


def _not_in(odds: Odds, room: int) -> Odds:
    odds = odds.copy()
    odds[..., room] = 0
    return odds
