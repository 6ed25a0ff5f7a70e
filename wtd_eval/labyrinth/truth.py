"""The hidden state, as a record keeps it for the replay page."""

from wtd_eval.labyrinth.game.labyrinth import Labyrinth
from wtd_eval.labyrinth.game.state import State
from wtd_eval.labyrinth.game.thing import tier_of
from wtd_eval.labyrinth.record import Layout, Truth


def layout_of(labyrinth: Labyrinth) -> Layout:
    return Layout(
        doorways=["".join(direction[0] for direction in exits) for exits in labyrinth.exits],
        regions=list(labyrinth.regions),
        entrance=labyrinth.entrance,
        plinth=labyrinth.plinth,
        lair=labyrinth.lair,
        hazards=dict(labyrinth.hazards),
    )


def truth_of(state: State) -> Truth:
    exits = state.labyrinth.exits
    return Truth(
        room=state.room,
        thing=state.thing,
        tier=tier_of(state),
        heart=state.heart_room,
        scent={room: round(amount, 2) for room, amount in state.scent.items()},
        creatures={room: creature.kind for room, creature in state.creatures.items()},
        flasks=sorted(state.hidden_flasks),
        harmless=sorted(state.labyrinth.hazards.keys() - state.hazards.keys()),
        looked_into=sorted(
            {exits[room][way] for room, ways in state.looked.items() for way in ways}
        ),
        oil=state.oil / 10,
    )
