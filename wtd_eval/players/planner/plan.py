"""One decision: what each action on the list, or each face of the coin, is worth."""

from math import fsum

import numpy as np

from wtd_eval.game import rules
from wtd_eval.game.labyrinth import GRID
from wtd_eval.game.terms import Band, Event, Heart, Kind, Tell, Verb
from wtd_eval.game.view import Action, View
from wtd_eval.players.planner import aims, weights
from wtd_eval.players.planner.grid import SIDES, Odds, shares
from wtd_eval.players.planner.outlook import Outlook
from wtd_eval.players.planner.survey import Survey
from wtd_eval.players.planner.tracker import track_thing
from wtd_eval.players.planner.whereabouts import Whereabouts

_TAMED = (Event.TAMED_SKITTISH, Event.TAMED_STEADY, Event.TAMED_BRAVE)
_STILL_HELD = (Event.STILL_HELD, Event.CREATURE_STAYS, Event.TURNED_HOSTILE)


class Plan:
    def __init__(self, view: View) -> None:
        self.view = view
        self.survey = survey = Survey(view)
        whereabouts = Whereabouts(survey, view.difficulty)
        self.track = track_thing(view, survey, whereabouts.lair())
        self.heart = None
        """Its odds, while the planner is looking for it."""
        if view.heart is Heart.ON_PLINTH:
            self.heart = aims.within_reach(view, survey, whereabouts.heart())
        if self.heart is None:
            self.aim, prizes = aims.homing(view, survey), None
        else:
            self.aim, prizes = aims.seeking(view, survey, self.heart), self._getaways(self.heart)
        self.outlook = Outlook(survey, self.aim, self.track, survey.here, prizes)
        self._positions: dict[tuple[object, ...], float] = {}

    def worth(self, action: Action) -> float:
        """Before the roll."""
        assert action.dc is not None
        view, coin_up_to = self.view, rules.RULES[action.verb].coin_up_to
        total = 0.0
        for band, chance in aims.band_odds(view.difficulty.bonus, view.oil, action.dc).items():
            worth = self.worth_at(action, band)
            if view.fortune and coin_up_to is not None and band <= coin_up_to:
                worth = max(worth, self.worth_of_flip(action))
            total += chance * worth
        return total

    def worth_of_flip(self, action: Action) -> float:
        faces = (Band.CRITICAL_SUCCESS, Band.CRITICAL_FAILURE)
        worth = sum(self.worth_at(action, band) for band in faces) / len(faces)
        return worth * (1 - weights.FORTUNE[self.view.fortune])

    def worth_at(self, action: Action, band: Band) -> float:
        if action.verb is Verb.ENTER:
            return self.aim.portal
        rule, companion = rules.RULES[action.verb], self.view.companion
        effect = rule.effect[band]
        key = (action, effect, rule.turns[band], rule.scent[band], band is Band.CRITICAL_FAILURE)
        if key not in self._positions:
            self._positions[key] = self._position(action, band)
        worth = self._positions[key]
        if not (companion and companion.kind is rules.FREE_WITH.get(action.verb)):
            worth *= 1 + rule.oil[band] * weights.OIL
        if effect is Event.DISARMED and not self.aim.homing:
            worth *= weights.DISARMED
        if effect in _TAMED or action.verb is Verb.SEND:
            joining = action.creature if effect in _TAMED else None
            worth *= self._company(joining) / self._company(companion.kind if companion else None)
        return worth

    def gain_from_look(self, look: Action, step: Action) -> float:
        """What a Focus adds by showing the room that the planner would otherwise step into."""
        assert step.direction
        survey, sight = self.survey, self.view.sight
        shown = self.view.difficulty.focus_answers_room or look.direction is step.direction
        if not shown or any(
            w.direction is step.direction and w.through is not None for w in sight.doorways
        ):
            return 0
        room = GRID[survey.here][step.direction]
        gain = sum(
            float(survey.live[kind][room]) * gain
            for kind, gain in weights.LOOK_AT.items()
            if survey.live[kind][room] < 1
        )
        if self.heart is not None and Tell.COPPER in (sight.tells or ()):
            right = fsum(self.heart * survey.ways.within(1)[room])
            gain += (1 - right) * weights.LOOK_AT_COPPER
        return gain

    def _position(self, action: Action, band: Band) -> float:
        """The worth of where an action leaves the player and the thing."""
        here, effect = self.survey.here, rules.RULES[action.verb].effect[band]
        room, step, once, twice = here, 1.0, 0.0, 0.0
        if effect is Event.MOVED and action.direction:
            room = GRID[here][action.direction]
            if self.aim.homing and room == self.survey.home and self.view.heart is Heart.CARRIED:
                return 1
            step = float(self.aim.doorways[SIDES[action.direction], here])
            once, twice = (float(odds[room]) for odds in self.aim.held)
        elif effect in _STILL_HELD and self.view.actions[0].verb is not Verb.MOVE:
            once, step = weights.CREATURE_HOLDS, weights.CREATURE
        track = self.track.after(action, band, room)
        prospect, place = self.outlook.at(track.clock.turn), self.outlook.places[room]
        thing = track.rooms
        # The next choice is made on what will have been sensed by then, and no more.
        sensed = self._sensings(action, room) * thing
        free = (sensed[:, None] * prospect.options[:, place]).sum(2).max(1).sum()
        worth = (
            (1 - once - twice) * free
            + once * (thing * prospect.held_once[place]).sum()
            + twice * (thing * prospect.held_twice[place]).sum()
        )
        for _ in range(self.track.clock.turn, track.clock.turn):
            step *= self.aim.turn
        return step * float(worth)

    def _sensings(self, action: Action, room: int) -> Odds:
        """[sensing, thing's room]: the chance of each thing that may come through next."""
        ways, view = self.survey.ways, self.view
        stench = ways.within(rules.STENCH_RANGE)[room] * (view.confused <= 1)
        stayed = room == self.survey.here
        bearings = [
            ways.within(rules.STENCH_RANGE - 1)[GRID[room][way.direction]]
            for way in (view.sight.doorways if stayed else ())
            if self._bearing_bought(action, way.direction)
        ]
        if bearings:
            bought = np.array(bearings)
            bought = shares(bought) * np.minimum(bought.sum(0), stench)
            return np.array([*bought, stench - bought.sum(0), 1 - stench])
        return np.array([stench, 1 - stench])

    def _bearing_bought(self, action: Action, direction: object) -> bool:
        view = self.view
        looks = [action]
        for entry in reversed(view.log):
            if Event.MOVED in entry.result.events or entry.action.verb is Verb.ENTER:
                break
            looks.append(entry.action)
        return any(
            look.verb is Verb.FOCUS
            and (view.difficulty.focus_answers_room or look.direction is direction)
            for look in looks
        )

    def _company(self, kind: Kind | None) -> float:
        ahead = aims.turns_left(self.view) / self.view.difficulty.turns
        return 1 + weights.COMPANIONS[kind] * ahead if kind and not self.aim.homing else 1

    def _getaways(self, heart: Odds) -> list[Odds] | None:
        return None
