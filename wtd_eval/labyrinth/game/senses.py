"""From the truth to what the player is shown. Nothing hidden gets past this file."""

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

_TELLS = list(Tell)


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
        doorways = tuple(Doorway(way, None, False) for way in state.labyrinth.exits[room])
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
    return Chart(marks, {room: tuple(exits[room]) for room in stood_in}, state.difficulty.size)


def _through_doorways(state: State) -> tuple[tuple[Tell, ...], tuple[Doorway, ...]]:
    """The room's tells, and what the player can say of each doorway."""
    stench = _bearing(state, state.thing, rules.STENCH_RANGE)
    heart_range = rules.HEART_RANGE if state.heart_taken_on is None else 1
    copper = _bearing(state, state.heart_room, heart_range)
    looked = state.looked.get(state.room, ())
    near = {Tell.STENCH} if stench else set()
    doorways = []
    for direction, other in state.labyrinth.exits[state.room].items():
        unbought = bool(stench) and direction not in state.focused
        through = [Tell.STENCH] if direction in stench and not unbought else []
        if other in state.hazards:
            through.append(HAZARD_TELLS[state.hazards[other]])
        if other in state.creatures:
            through.append(Tell.SKITTERING)
        if direction in copper:
            through.append(Tell.COPPER)
        near.update(through)
        doorways.append(
            Doorway(direction, tuple(through) if direction in looked else None, unbought)
        )
    return tuple(sorted(near, key=_TELLS.index)), tuple(doorways)


def _bearing(state: State, source: int | None, carries: int) -> list[Direction]:
    """The doorways that a smell comes through. There are none if its source is too far off."""
    if source is None or state.labyrinth.distance(state.room, source) > carries:
        return []
    return state.labyrinth.bearing(state.room, source)


def _growl(state: State) -> Growl | None:
    if state.thing is None or not state.follows(Kind.GRELLHOUND):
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
