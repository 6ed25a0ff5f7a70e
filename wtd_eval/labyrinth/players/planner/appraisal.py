"""One decision: what each action on the list, or each face of the coin, is worth."""

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.terms import Band, Direction, Event, Heart, Kind, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, View
from wtd_eval.labyrinth.players.planner import weights
from wtd_eval.labyrinth.players.planner.aims import Aim
from wtd_eval.labyrinth.players.planner.arrays import SIDES
from wtd_eval.labyrinth.players.planner.beliefs import Beliefs, band_odds
from wtd_eval.labyrinth.players.planner.hunt import TAMINGS, sensings, track_thing
from wtd_eval.labyrinth.players.planner.landmarks import Landmarks
from wtd_eval.labyrinth.players.planner.look_ahead import LookAhead

_CREATURE_STAYS = (Event.STILL_HELD, Event.CREATURE_STAYS, Event.TURNED_HOSTILE)


class Appraisal:
    """All that the planner has worked out for one view. A worth is relative: more is better."""

    def __init__(self, view: View) -> None:
        self.beliefs = beliefs = Beliefs(view)
        self.view = view = beliefs.view
        landmarks = Landmarks(beliefs)
        self.hunt = track_thing(beliefs, landmarks)
        self.aim = Aim(beliefs, landmarks)
        self.look_ahead = LookAhead(beliefs, self.aim, self.hunt)
        self._positions: dict[object, float] = {}

    def worth(self, action: Action) -> float:
        """An action's worth before it is rolled, counting on the coin where that helps."""
        view, coin_up_to = self.view, rules.RULES[action.verb].coin_up_to
        total = 0.0
        for band, chance in band_odds(view.difficulty.bonus, view.oil, action.dc).items():
            worth = self.worth_at(action, band)
            if view.fortune and coin_up_to is not None and band <= coin_up_to:
                worth = max(worth, self.worth_of_flip(action))
            total += chance * worth
        return total

    def worth_of_flip(self, action: Action) -> float:
        heads = self.worth_at(action, Band.CRITICAL_SUCCESS)
        tails = self.worth_at(action, Band.CRITICAL_FAILURE)
        held = min(self.view.fortune, len(weights.FORTUNE) - 1)
        return (heads + tails) / 2 * (1 - weights.FORTUNE[held])

    def worth_at(self, action: Action, band: Band) -> float:
        if action.verb is Verb.ENTER:
            return self.aim.portal
        rule = rules.RULES[action.verb]
        effect, companion = rule.effect[band], self.view.companion and self.view.companion.kind
        # Bands that differ only in their price lead to one position, which is worked out once.
        outcome = action, effect, rule.turns[band], rule.scent[band], band is Band.CRITICAL_FAILURE
        if outcome not in self._positions:
            self._positions[outcome] = self._position_after(action, band)
        worth = self._positions[outcome]
        if not companion or companion is not rules.FREE_WITH.get(action.verb):
            worth *= 1 + rule.oil[band] * weights.OIL
        if action.verb is Verb.REST:
            worth *= weights.RESTING
        elif action.verb is Verb.SEND:
            worth /= self._company(companion)
        elif effect in TAMINGS:
            worth *= self._company(action.creature) / self._company(companion)
        elif effect is Event.DISARMED and not self.aim.homing:
            worth *= weights.DISARMED
        return worth

    def room_beyond(self, action: Action) -> int:
        assert action.direction
        return self.beliefs.lattice.neighbours[self.beliefs.here][action.direction]

    def gain_from_look(self, look: Action, step: Action) -> float:
        """What a Focus adds by showing the room that the planner would otherwise step into."""
        beliefs, sight, room = self.beliefs, self.view.sight, self.room_beyond(step)
        unlooked = [way.direction for way in sight.doorways if way.through is None]
        if step.direction not in unlooked or step.direction not in self._answered_by(look):
            return 0
        gain = 0.0
        for kind, per_chance in weights.LOOK_AT.items():
            if (chance := float(beliefs.live[kind][room])) < 1:
                gain += chance * per_chance
        heart = self.aim.heart
        if heart is not None and beliefs.plinth is None and Tell.COPPER in (sight.tells or ()):
            this_way = (heart * beliefs.ways.within(rules.HEART_RANGE - 1)[room]).sum()
            gain += (1 - float(this_way)) * weights.LOOK_AT_COPPER
        return gain

    def _position_after(self, action: Action, band: Band) -> float:
        """The worth of where an action leaves the player and the thing."""
        view, beliefs, aim = self.view, self.beliefs, self.aim
        effect = rules.RULES[action.verb].effect[band]
        room, worth, once, twice = beliefs.here, 1.0, 0.0, 0.0
        focused = self._answered_by(action) or self._answered_this_stay()
        if effect is Event.MOVED and action.direction:
            room, focused = self.room_beyond(action), []
            if view.heart is Heart.CARRIED and room == beliefs.home:
                return weights.ESCAPE
            worth = float(aim.doorways[SIDES[action.direction], beliefs.here])
            once, twice = (float(odds[room]) for odds in aim.held)
        elif effect in _CREATURE_STAYS and view.actions[0].verb is not Verb.MOVE:
            stuck = beliefs.stuck
            worth, once, twice = weights.CREATURE, stuck * (1 - stuck), stuck * stuck
        hunt = self.hunt.after(action, band, room)
        for _ in range(view.turn, hunt.clock.turn):
            worth *= aim.turn

        prospect, place = self.look_ahead.at(hunt.clock.turn), self.look_ahead.places[room]
        thing = hunt.rooms
        # The next choice is made on what will have been sensed by then, and no more.
        sensed = thing[None]
        if view.difficulty.tier and view.confused <= 1:
            sensed = thing * sensings(beliefs.ways, room, focused)
        free = (sensed[:, None] * prospect.options[:, place]).sum(2).max(1).sum()
        held = thing * (once * prospect.held_once[place] + twice * prospect.held_twice[place])
        return worth * ((1 - once - twice) * float(free) + float(held.sum()))

    def _answered_by(self, action: Action) -> list[Direction]:
        return [
            way.direction
            for way in self.view.sight.doorways
            if action.verb is Verb.FOCUS
            and (self.view.difficulty.focus_answers_room or way.direction is action.direction)
        ]

    def _answered_this_stay(self) -> list[Direction]:
        for entry, (room, _) in zip(self.view.log[::-1], self.beliefs.sights[-2::-1], strict=True):
            if room != self.beliefs.here:
                break
            if entry.action.verb is Verb.FOCUS:
                return self._answered_by(entry.action)
        return []

    def _company(self, kind: Kind | None) -> float:
        if kind in weights.AGAINST_THE_THING and not self.view.difficulty.tier:
            return 1
        ahead = self.view.turns_left / self.view.difficulty.turns
        return 1 + weights.COMPANIONS[kind] * ahead if kind and not self.aim.homing else 1
