"""Where a portal lets the player out."""

from statistics import median_low

from wtd_eval.labyrinth.game import dice, rules
from wtd_eval.labyrinth.game.state import State


def landing(state: State, well: bool) -> int:
    """A good crossing lands in a clear room of the nearer half, and a bad one in a far trap."""
    labyrinth, thing, grid = state.labyrinth, state.thing, state.difficulty.grid
    depths = [labyrinth.distance(labyrinth.entrance, room) for room in grid.rooms]
    halfway = median_low(depths)
    allowed = [
        room
        for room in grid.rooms
        if depths[room] >= rules.LANDING_FROM_ENTRANCE
        and (thing is None or labyrinth.distance(thing, room) >= rules.LANDING_FROM_THING)
        and room != state.heart_room
        and room not in state.creatures
    ]
    # Neither kind of room can be a pit's or a portal's, the one just crossed included.
    clear = [room for room in allowed if room not in labyrinth.hazards]
    trapped = [room for room in allowed if state.hazards.get(room) in rules.ANSWERS]
    preferences = (
        [room for room in rooms if (depths[room] <= halfway) == nearer]
        for nearer in (well, not well)
        for rooms in ([clear] if well else [trapped, clear])
    )
    # A small or crowded world may have no room to land in.
    rooms = next(filter(None, preferences), [state.room])
    return rooms[state.draws[dice.LANDING] % len(rooms)]
