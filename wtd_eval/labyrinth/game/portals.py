"""Where a portal lets the player out."""

from wtd_eval.labyrinth.game import dice, rules
from wtd_eval.labyrinth.game.labyrinth import ROOMS
from wtd_eval.labyrinth.game.state import State


def landing(state: State, well: bool) -> int:
    labyrinth = state.labyrinth
    from_entrance = labyrinth.maze.reach(labyrinth.entrance)
    nearer_half = next(rooms for rooms in from_entrance if rooms.bit_count() >= len(ROOMS) // 2)
    too_near = (
        from_entrance[rules.LANDING_FROM_ENTRANCE - 1]
        | labyrinth.within[state.thing][rules.LANDING_FROM_THING - 1]
    )
    allowed = [
        room
        for room in ROOMS
        if not too_near >> room & 1 and room != state.heart_room and room not in state.creatures
    ]
    # Neither kind of room can be a pit's or a portal's, the one just crossed included.
    clear = [room for room in allowed if room not in labyrinth.hazards]
    trapped = [room for room in allowed if state.hazards.get(room) in rules.ANSWERS]
    preferences = (
        [room for room in rooms if nearer_half >> room & 1 == nearer]
        for nearer in (well, not well)
        for rooms in ([clear] if well else [trapped, clear])
    )
    rooms = next(filter(None, preferences))
    return rooms[state.draws[dice.LANDING] % len(rooms)]
