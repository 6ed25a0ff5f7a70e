"""From the truth to what the player is shown. Nothing hidden gets past this file."""

from collections.abc import Collection
from functools import lru_cache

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
        chart=_chart(state) if state.difficulty.map_kept else None,
        actions=state.actions,
        offer=state.offer,
    )


def sense(state: State) -> Sight:
    """The player's room, and what comes through to it."""
    room, hazards, creatures = state.room, state.hazards, state.creatures
    exits = state.labyrinth.exits[room]
    if state.confused:
        tells, doorways = None, tuple(Doorway(way, None, False) for way in exits)
    else:
        heart_range = rules.HEART_RANGE if state.heart_taken_on is None else 1
        tells, doorways = _through_doorways(
            tuple([(way, hazards.get(other), other in creatures) for way, other in exits.items()]),
            _bearing(state, state.thing, rules.STENCH_RANGE),
            _bearing(state, state.heart_room, heart_range),
            state.looked.get(room, ()),
            state.focused,
        )
    region, mark, growl = state.labyrinth.regions[room], _mark(state, room), _growl(state)
    _, creature, hostile = creatures.get(room, (None, None, False))
    return Sight(region, mark, creature, hostile, state.heart_room == room, tells, growl, doorways)


def _chart(state: State) -> Chart:
    labyrinth, exits, visited = state.labyrinth, state.labyrinth.exits, state.visited
    marks = dict.fromkeys([it for room in visited for it in exits[room].values()], Mark.UNENTERED)
    for room, directions in state.looked.items():
        for direction in directions:
            other = exits[room][direction]
            marks[other] = SEEN_MARKS[state.hazards.get(other)]
    marks |= dict.fromkeys(visited, Mark.CHARTED)
    fixed = (labyrinth.entrance, labyrinth.plinth, labyrinth.lair, *labyrinth.hazards)
    for room in visited.intersection(fixed):
        marks[room] = _mark(state, room)
    marks[state.room] = Mark.YOU
    doorways = {room: tuple(exits[room]) for room in sorted(visited)}
    return Chart(marks, doorways, labyrinth.maze.size)


@lru_cache(maxsize=8192)
def _through_doorways(
    beyond: tuple[tuple[Direction, Hazard | None, bool], ...],
    stench: Collection[Direction],
    copper: Collection[Direction],
    looked: Collection[Direction],
    focused: Collection[Direction],
) -> tuple[tuple[Tell, ...], tuple[Doorway, ...]]:
    """`beyond` has each doorway, the hazard through it, and whether a creature is there."""
    near = {Tell.STENCH} if stench else set()
    doorways = []
    for direction, hazard, has_creature in beyond:
        unbought = bool(stench) and direction not in focused
        through = [Tell.STENCH] if direction in stench and not unbought else []
        if hazard:
            through.append(HAZARD_TELLS[hazard])
        if has_creature:
            through.append(Tell.SKITTERING)
        if direction in copper:
            through.append(Tell.COPPER)
        near.update(through)
        doorways.append(
            Doorway(direction, tuple(through) if direction in looked else None, unbought)
        )
    return tuple(sorted(near, key=_TELLS.index)), tuple(doorways)


def _bearing(state: State, source: int | None, carries: int) -> tuple[Direction, ...]:
    """The doorways that a smell comes through. There are none if its source is too far off."""
    if source is not None and state.labyrinth.within(state.room, carries) >> source & 1:
        return state.labyrinth.bearing(state.room, source)
    return ()


def _growl(state: State) -> Growl | None:
    if not state.companion or state.companion.kind is not Kind.GRELLHOUND or state.thing is None:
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
