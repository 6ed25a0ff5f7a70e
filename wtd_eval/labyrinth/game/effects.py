"""What an action does by itself, at a given band. The coin's preview runs this same code."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from wtd_eval.labyrinth.game import dice, rules
from wtd_eval.labyrinth.game.grid import OPPOSITE
from wtd_eval.labyrinth.game.state import State
from wtd_eval.labyrinth.game.terms import Band, Direction, Event, Hazard, Temper, Verb
from wtd_eval.labyrinth.game.view import Action, Companion, Result

T = TypeVar("T")
Events = tuple[Event, ...]

_TEMPERS = {
    Event.TAMED_SKITTISH: Temper.SKITTISH,
    Event.TAMED_STEADY: Temper.STEADY,
    Event.TAMED_BRAVE: Temper.BRAVE,
}


def resolve(state: State, action: Action, die: int, band: Band) -> Result:
    """Pay for a rolled action and carry it out."""
    rule = rules.RULES[action.verb]
    companion = state.companion
    free = companion and companion.kind is rules.FREE_WITH.get(action.verb)
    oil = 0 if free else state.add_oil(rule.oil[band])

    confused = rule.confused[band]
    if confused and state.hazards[state.room] is Hazard.BLOOM:
        # It counts from the end of the answer, so the answer's own turns must not wear it down.
        state.confused = confused + rule.turns[band]
    else:
        confused = 0

    effect = Event.TAMED_BRAVE if die == 20 and action.verb is Verb.TAME else rule.effect[band]
    carry_out = _EFFECTS.get(effect)
    seen_instead = carry_out(state, action, effect) if carry_out else None
    events = seen_instead or (effect,)
    if band is Band.CRITICAL_FAILURE:
        if state.thing is not None and not state.cover:
            events = (Event.LOUDER, *events)
        if companion and companion.temper is Temper.SKITTISH:
            state.companion = None
            events += (Event.COMPANION_BOLTS,)
    return Result(band, events, oil, rule.turns[band], confused)


def look(state: State, doorways: frozenset[Direction]) -> None:
    state.looked = {**state.looked, state.room: doorways.union(state.looked.get(state.room, ()))}


def _move(state: State, action: Action, _: Event) -> None:
    assert action.direction
    state.room = state.labyrinth.exits[state.room][action.direction]
    state.way_in = OPPOSITE[action.direction]


def _focus(state: State, action: Action, _: Event) -> None:
    assert action.direction
    whole_room = state.difficulty.focus_answers_room
    state.focused = frozenset(
        state.labyrinth.exits[state.room] if whole_room else [action.direction]
    )
    look(state, state.focused)


def _find_flask(state: State, *_: object) -> Events | None:
    if state.room not in state.hidden_flasks:
        return (Event.FOUND_NOTHING,)
    state.hidden_flasks -= {state.room}
    state.flasks += 1
    return None


def _use_flask(state: State, *_: object) -> None:
    state.flasks -= 1


def _cross(state: State, _: Action, effect: Event) -> None:
    state.hazards = _without(state.hazards, state.room)
    state.room = _landing(state, well=effect is Event.CROSSED_WELL)
    state.way_in = None
    state.cover = rules.PORTAL_COVER + 1  # The crossing's own turn counts one off.


def _landing(state: State, well: bool) -> int:
    """A good crossing lands in a clear room of the nearer half, and a bad one in a far trap."""
    labyrinth, grid = state.labyrinth, state.difficulty.grid
    too_near = labyrinth.within(labyrinth.entrance, rules.LANDING_FROM_ENTRANCE - 1)
    if state.thing is not None:
        too_near |= labyrinth.within(state.thing, rules.LANDING_FROM_THING - 1)
    taken = (state.heart_room, *state.creatures)
    allowed = [room for room in grid.rooms if not too_near >> room & 1 and room not in taken]
    levels = labyrinth.maze.rooms_within(labyrinth.entrance)
    nearer_half = next(rooms for rooms in levels if rooms.bit_count() >= len(grid.rooms) / 2)
    # Neither kind of room can be a pit's or a portal's, the one just crossed included.
    clear = [room for room in allowed if room not in labyrinth.hazards]
    trapped = [room for room in allowed if state.hazards.get(room) in rules.ANSWERS]
    preferences = (
        [room for room in rooms if (nearer_half >> room & 1) == nearer]
        for nearer in (well, not well)
        for rooms in ([clear] if well else [trapped, clear])
    )
    # A small or crowded world may have no room to land in.
    rooms = next(filter(None, preferences), [state.room])
    return rooms[state.draws[dice.LANDING] % len(rooms)]


def _send(state: State, action: Action, effect: Event) -> None:
    assert action.direction
    state.lay_scent(state.labyrinth.exits[state.room][action.direction], rules.LURE_SCENT[effect])
    state.companion = None


def _remove_creature(state: State, *_: object) -> None:
    state.creatures = _without(state.creatures, state.room)
    state.held = False


def _anger(state: State, *_: object) -> None:
    angered = state.creatures[state.room]._replace(hostile=True)
    state.creatures = {**state.creatures, state.room: angered}


def _tame(state: State, _: Action, effect: Event) -> Events | None:
    former = state.companion
    state.companion = Companion(state.creatures[state.room].kind, _TEMPERS[effect])
    _remove_creature(state)
    return (effect, Event.COMPANION_LET_GO) if former else None


def _get_past(state: State, _: Action, effect: Event) -> None:
    state.held = False
    if effect is Event.DISARMED:
        state.hazards = _without(state.hazards, state.room)


def _without(contents: Mapping[int, T], room: int) -> dict[int, T]:
    return {other: it for other, it in contents.items() if other != room}


# Each returns what the player sees, where that is other than the effect itself.
_EFFECTS: dict[Event, Callable[[State, Action, Event], Events | None]] = {
    Event.MOVED: _move,
    Event.LOOKED: _focus,
    Event.FOUND_FLASK: _find_flask,
    Event.POURED: _use_flask,
    Event.SPILT: _use_flask,
    Event.CROSSED_WELL: _cross,
    Event.CROSSED_BADLY: _cross,
    Event.LURED_WELL: _send,
    Event.LURED_BADLY: _send,
    Event.DROVE_OFF: _remove_creature,
    Event.SCARED_OFF: _remove_creature,
    Event.TURNED_HOSTILE: _anger,
    **dict.fromkeys(_TEMPERS, _tame),
    Event.GOT_PAST: _get_past,
    Event.DISARMED: _get_past,
}
