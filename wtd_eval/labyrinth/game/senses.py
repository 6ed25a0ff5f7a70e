"""From the truth to what the player is shown. Nothing hidden gets past this file."""

from functools import cache

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.state import State
from wtd_eval.labyrinth.game.terms import Direction, Hazard, Heart, Kind, Mark, Tell
from wtd_eval.labyrinth.game.view import Chart, Doorway, Growl, Sight, View

HAZARD_TELLS = {
    Hazard.PIT: Tell.DRAFT,
    Hazard.BLOOM: Tell.SWEET,
    Hazard.SNARE: Tell.CHISEL_MARKS,
    Hazard.PORTAL: Tell.HUM,
}
HAZARD_MARKS = {hazard: Mark(hazard) for hazard in Hazard}
SEEN_MARKS = {None: Mark.SEEN_CLEAR} | {hazard: Mark(f"seen_{hazard}") for hazard in Hazard}

# While a room is being sensed, a set of tells is an int with one bit a tell.
_BITS = {tell: 1 << place for place, tell in enumerate(Tell)}
_HAZARD_BITS = {None: 0} | {hazard: _BITS[tell] for hazard, tell in HAZARD_TELLS.items()}
_STENCH, _SKITTERING, _COPPER = _BITS[Tell.STENCH], _BITS[Tell.SKITTERING], _BITS[Tell.COPPER]


def observe(state: State) -> View:
    """All that the player may know."""
    if state.heart_taken_on is None:
        heart = Heart.ON_PLINTH
    else:
        heart = Heart.CARRIED if state.heart_room is None else Heart.SET_DOWN
    return View(
        difficulty=state.difficulty,
        opening=state.opening,
        log=state.log,
        turn=state.turn,
        oil=state.oil,
        fortune=state.fortune,
        flasks=state.flasks,
        companion=state.companion,
        heart=heart,
        confused=state.confused,
        way_in=state.way_in,
        chart=chart(state) if state.difficulty.map_kept else None,
        actions=state.actions,
        offer=state.offer,
    )


def sense(state: State) -> Sight:
    """The player's room, and what comes through to it."""
    room = state.room
    creature = state.creatures.get(room)
    if state.confused:
        tells = None
        doorways = tuple(_doorway(way, None, False) for way in state.labyrinth.exits[room])
    else:
        tells, doorways = _through_doorways(state)
    return Sight(
        region=state.labyrinth.regions[room],
        mark=_mark(state, room),
        creature=creature.kind if creature else None,
        hostile=creature.hostile if creature else False,
        heart_lies_here=state.heart_room == room,
        tells=tells,
        growl=_growl(state),
        doorways=doorways,
    )


def chart(state: State) -> Chart:
    exits = state.labyrinth.exits
    stood_in = sorted(state.visited)
    marks = dict.fromkeys(
        [other for room in stood_in for other in exits[room].values()], Mark.UNENTERED
    )
    for room, directions in state.looked.items():
        for direction in directions:
            other = exits[room][direction]
            marks[other] = SEEN_MARKS[state.hazards.get(other)]
    for room in stood_in:
        marks[room] = _mark(state, room)
    marks[state.room] = Mark.YOU
    return Chart(marks, {room: tuple(exits[room]) for room in stood_in})


def _through_doorways(state: State) -> tuple[tuple[Tell, ...], tuple[Doorway, ...]]:
    labyrinth, room = state.labyrinth, state.room
    stench = _nearer_rooms(state, state.thing, rules.STENCH_RANGE)
    heart_range = rules.HEART_RANGE if state.heart_taken_on is None else 1
    copper = _nearer_rooms(state, state.heart_room, heart_range)
    looked = state.looked.get(room, ())
    near = 0
    doorways = []
    for direction, other in labyrinth.exits[room].items():
        through = _HAZARD_BITS[state.hazards.get(other)]
        if other in state.creatures:
            through |= _SKITTERING
        if copper >> other & 1:
            through |= _COPPER
        near |= through
        unbought = stench != 0 and direction not in state.focused
        if stench >> other & 1 and not unbought:
            through |= _STENCH
        doorways.append(_doorway(direction, through if direction in looked else None, unbought))
    return _tells(near | _STENCH if stench else near), tuple(doorways)


def _nearer_rooms(state: State, source: int | None, reach: int) -> int:
    """The rooms nearer a source than the player is, one bit a room. Empty if it is out of reach."""
    if source is None or not (within := state.labyrinth.within[source])[reach] >> state.room & 1:
        return 0
    return max([rooms for rooms in within[:reach] if not rooms >> state.room & 1], default=0)


def _growl(state: State) -> Growl | None:
    if not state.follows(Kind.GRELLHOUND):
        return None
    distance = state.labyrinth.distance(state.thing, state.room)
    if distance == 1:
        return Growl(distance, *state.labyrinth.bearing(state.room, state.thing))
    return Growl(distance, None) if distance <= rules.GROWL_RANGE else None


def _mark(state: State, room: int) -> Mark:
    labyrinth = state.labyrinth
    if room in labyrinth.hazards:
        return HAZARD_MARKS[state.hazards[room]] if room in state.hazards else Mark.HARMLESS
    if room == labyrinth.entrance:
        return Mark.ENTRANCE
    if room == labyrinth.plinth:
        return Mark.PLINTH
    return Mark.LAIR if room == labyrinth.lair else Mark.CHARTED


@cache
def _doorway(direction: Direction, through: int | None, bearing_unbought: bool) -> Doorway:
    return Doorway(direction, None if through is None else _tells(through), bearing_unbought)


@cache
def _tells(bits: int) -> tuple[Tell, ...]:
    return tuple(tell for tell, bit in _BITS.items() if bits & bit)
