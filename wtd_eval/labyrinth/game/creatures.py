"""How creatures wander."""

from wtd_eval.labyrinth.game.dice import CREATURE, DRAW_RANGE
from wtd_eval.labyrinth.game.state import State


def wander(state: State) -> None:
    labyrinth, hazards, draws = state.labyrinth, state.labyrinth.hazards, state.draws[CREATURE:]
    restless_below = int(state.difficulty.wander_chance * DRAW_RANGE)
    barred = (labyrinth.entrance, labyrinth.plinth, state.heart_room, state.thing)
    creatures = {**state.creatures}
    moved: tuple[int, ...] = ()
    for room, creature in state.creatures.items():
        # A draw's size says whether the creature stirs, and its remainder where it goes.
        draw = draws[creature.number]
        if draw >= restless_below or creature.number in state.just_moved:
            continue
        if state.held and room == state.room:
            continue
        ways = []
        for other in labyrinth.exits[room].values():
            if other not in hazards and other not in creatures and other not in barred:
                ways.append(other)
        if ways:
            creatures[ways[draw % len(ways)]] = creatures.pop(room)
            moved += (creature.number,)
    state.creatures, state.just_moved = creatures, moved
