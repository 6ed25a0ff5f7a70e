"""A run's start, and one action from its roll to the last turn that it takes."""

from wtd_eval.labyrinth.game import dice, menu, rules
from wtd_eval.labyrinth.game.creatures import wander
from wtd_eval.labyrinth.game.dice import Roll
from wtd_eval.labyrinth.game.effects import look, resolve
from wtd_eval.labyrinth.game.generator import generate
from wtd_eval.labyrinth.game.labyrinth import Labyrinth
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.game.senses import sense
from wtd_eval.labyrinth.game.state import Creature, State
from wtd_eval.labyrinth.game.terms import (
    Band,
    Call,
    Coin,
    Ending,
    Event,
    Hazard,
    Kind,
    Stat,
    Temper,
    Verb,
)
from wtd_eval.labyrinth.game.thing import hunt
from wtd_eval.labyrinth.game.view import Action, Choice, Entry, Offer, Result


def new_game(seed: int, difficulty: str = "stirring", epoch: int = 1) -> State:
    """The start of a run. The epoch changes the dice, and never the labyrinth."""
    named = rules.difficulty_named(difficulty)
    return start(generate(seed, named), named, seed, epoch)


def start(labyrinth: Labyrinth, difficulty: Difficulty, seed: int, epoch: int) -> State:
    state = State(
        labyrinth=labyrinth,
        difficulty=difficulty,
        seed=seed,
        epoch=epoch,
        draws=dice.draws(seed, epoch, 1, difficulty.creatures[1]),
        hazards=labyrinth.hazards,
        creatures={
            room: Creature(number, kind)
            for number, (room, kind) in enumerate(labyrinth.creatures.items())
        },
        hidden_flasks=labyrinth.flasks,
        heart_room=labyrinth.plinth,
        thing=labyrinth.lair,
        room=labyrinth.entrance,
        fortune=difficulty.fortune,
        visited=frozenset([labyrinth.entrance]),
    )
    state.opening = sense(state)
    state.actions = menu.actions(state)
    return state


def step(state: State, choice: Choice) -> State:
    """The state after one of `state.choices`. The state given is left as it was."""
    if choice not in state.choices:
        raise ValueError("The run has ended." if state.ending else f"{choice} is not on offer.")
    if state.offer:
        action, calls = state.offer.action, (*state.calls, Call(str(choice)))
    else:
        assert isinstance(choice, Action)
        action, calls = choice, ()
    # Chance is keyed, so an action that stopped at a coin can be run again with the answer.
    try:
        return _Act(state.copy(), action, calls).run()
    except _CoinOffered as stop:
        waiting = state.copy()
        waiting.offer, waiting.calls = stop.offer, calls
        return waiting


class _CoinOffered(Exception):
    """Stops an action at a coin that the player has yet to answer."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer


class _Act:
    """One action, worked out on a state of its own."""

    def __init__(self, state: State, action: Action, calls: tuple[Call, ...]) -> None:
        self.state, self.action, self.calls = state, action, calls
        self.save: Roll | None = None
        self.events: tuple[Event, ...] = ()
        self.upkeep = self.goblin_oil = 0
        state.offer, state.calls = None, ()

    def run(self) -> State:
        state, action = self.state, self.action
        turn = state.turn
        # The draw is odd and even by turns, so that the journal need never repeat itself.
        journal = 2 * state.draws[dice.JOURNAL] + len(state.log) % 2
        roll, result = self._unrolled() if action.dc is None else self._rolled(action.dc)
        if state.ending:
            sight, state.actions = None, ()
        else:
            if state.follows(Kind.LUMEWING) and not state.confused:
                look(state, frozenset(state.labyrinth.exits[state.room]))
            sight, state.actions = sense(state), menu.actions(state)
        landing = state.room if action.verb is Verb.ENTER and state.difficulty.map_kept else None
        scenery = dice.scenery_draw(state.seed, state.room, state.difficulty.size)
        entry = Entry(
            turn, action, roll, result, self.save, self.events, self.upkeep, self.goblin_oil,
            state.oil, landing, sight, state.ending, journal, scenery,
        )  # fmt: skip
        state.log += (entry,)
        return state

    def _unrolled(self) -> tuple[None, Result]:
        if self.action.verb is Verb.LEAVE:
            self.state.ending = Ending.LEFT
            return None, Result(None, (Event.LEFT,))
        self.state.heart_room = self.state.room
        return None, Result(None, (Event.SET_DOWN,))

    def _rolled(self, dc: int) -> tuple[Roll, Result]:
        state, action = self.state, self.action
        rule, room, companion = rules.RULES[action.verb], state.room, state.companion
        helped = action.verb is Verb.SEARCH and state.follows(Kind.GOBLIN)
        roll = self._roll(dice.ROLL, rule.stat, dc, rules.GOBLIN_SEARCH_BONUS if helped else 0)
        if rule.coin_up_to is not None and roll.band <= rule.coin_up_to:
            roll = self._coin(roll, fatal=False)
        band = roll.final
        result = resolve(state, action, roll.die, band)
        if state.room != room:
            self._arrive()
        if not state.ending:
            noise = rules.CRITICAL_FAILURE_SCENT if band is Band.CRITICAL_FAILURE else 0
            self._lay_scent(rule.scent[band] + noise)
            for _ in range(result.turns):
                self._pass_turn(settled=state.companion is companion)
                if state.ending:
                    break
        return roll, result

    def _roll(self, purpose: int, stat: Stat | None, dc: int, goblin: int = 0) -> Roll:
        state = self.state
        die = state.draws[purpose] % 20 + 1
        return dice.rolled(die, stat, state.difficulty.bonus, state.oil, goblin, dc)

    def _coin(self, roll: Roll, fatal: bool) -> Roll:
        state = self.state
        if not state.fortune:
            return roll
        if not self.calls:
            stands, heads, tails = (
                _saved(band) if fatal else resolve(state.copy(), self.action, roll.die, band)
                for band in (roll.band, Band.CRITICAL_SUCCESS, Band.CRITICAL_FAILURE)
            )
            raise _CoinOffered(Offer(self.action, roll, fatal, stands, heads, tails, state.fortune))
        call, self.calls = self.calls[0], self.calls[1:]
        if call is Call.PASS:
            return roll._replace(coin=Coin.PASSED)
        state.fortune -= 1
        lands_well = state.draws[dice.SAVE_COIN if fatal else dice.ROLL_COIN] % 2
        return roll._replace(coin=Coin.HEADS if lands_well else Coin.TAILS)

    def _arrive(self) -> None:
        state, room = self.state, self.state.room
        state.visited |= {room}
        if state.heart_room is None:
            state.carried_through |= {room}
        state.focused = frozenset()
        hazard = state.hazards.get(room)
        state.held = hazard in rules.ANSWERS or room in state.creatures
        if state.heart_room is None and room == state.labyrinth.entrance:
            state.ending = Ending.ESCAPED
        elif room == state.thing:
            state.ending = Ending.CAUGHT
        elif hazard is Hazard.PIT and not self._keeps_footing():
            state.ending = Ending.PIT
        elif room == state.heart_room:
            self._take_heart()

    def _keeps_footing(self) -> bool:
        save = self._roll(dice.SAVE, Stat.AGILITY, rules.PIT_DC)
        if Event.FELL in _saved(save.band).events:
            save = self._coin(save, fatal=True)
        self.save = save
        self.events += _saved(save.final).events
        return Event.FELL not in self.events

    def _take_heart(self) -> None:
        state = self.state
        state.heart_room = None
        if state.heart_taken_on is None:
            state.heart_taken_on, state.summons = state.turn, state.room
            state.lay_scent(state.room, rules.HEART_TAKING_SCENT)
            self.events += (Event.TOOK_HEART,)
        else:
            self.events += (Event.PICKED_UP_HEART,)

    def _lay_scent(self, amount: float) -> None:
        state = self.state
        if state.heart_room is None:
            amount *= rules.HEART_SCENT_FACTOR
        if state.follows(Kind.QUIET_ONE):
            amount *= rules.QUIET_ONE_SCENT_FACTOR
        if not state.cover:
            state.lay_scent(state.room, amount)

    def _pass_turn(self, settled: bool) -> None:
        """`settled` is false during the tame that won the companion."""
        state = self.state
        hunt(state)
        if state.thing == state.room:
            state.ending = Ending.CAUGHT
            return
        company = state.creatures.get(state.room)
        wander(state)
        if state.creatures.get(state.room) is not company:
            self.events += (Event.CREATURE_WENT,) if company else ()
            self.events += (Event.CREATURE_CAME,) if state.room in state.creatures else ()
        if state.companion and settled:
            if state.companion.temper is Temper.SKITTISH:
                self.upkeep += state.add_oil(-state.difficulty.upkeep)
            lucky = state.draws[dice.GOBLIN] < rules.GOBLIN_OIL_CHANCE * dice.DRAW_RANGE
            if lucky and state.follows(Kind.GOBLIN):
                self.goblin_oil += state.add_oil(rules.GOBLIN_OIL)
        state.scent = {
            room: faded
            for room, amount in state.scent.items()
            if (faded := amount * rules.SCENT_FADE) >= rules.SCENT_FLOOR
        }
        if state.confused:
            state.confused -= 1
        if state.cover:
            state.cover -= 1
        state.turn += 1
        if state.turn <= state.difficulty.turns:
            state.draws = dice.draws(
                state.seed, state.epoch, state.turn, state.difficulty.creatures[1]
            )
        else:
            at_home = state.room == state.labyrinth.entrance
            state.ending = Ending.WAITED if at_home else Ending.OUT_OF_TURNS


def _saved(band: Band) -> Result:
    """What a save against a pit comes to."""
    return Result(band, (Event.KEPT_FOOTING if band >= Band.MIXED_SUCCESS else Event.FELL,))
