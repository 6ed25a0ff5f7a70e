"""How creatures wander."""

from wtd_eval.game.dice import CREATURE, DRAW_RANGE
from wtd_eval.game.state import Creature, State


def wander(state: State) -> None:
    labyrinth, draws, turn = state.labyrinth, state.draws, state.turn
    restless_below = int(state.difficulty.wander_chance * DRAW_RANGE)
    barred = (labyrinth.entrance, labyrinth.plinth, state.heart_room, state.thing)
    creatures = dict(state.creatures)
    for room, creature in state.creatures.items():
        # A draw's size says whether the creature stirs, and its remainder where it goes.
        draw = draws[CREATURE + creature.number]
        if draw >= restless_below or creature.rests_on == turn:
            continue
        if state.held and room == state.room:
            continue
        ways = [
            other
            for other in labyrinth.exits[room].values()
            if other not in labyrinth.hazards and other not in creatures and other not in barred
        ]
        if ways:
            number, kind, hostile, _ = creatures.pop(room)
            creatures[ways[draw % len(ways)]] = Creature(number, kind, hostile, turn + 1)
    state.creatures = creatures
