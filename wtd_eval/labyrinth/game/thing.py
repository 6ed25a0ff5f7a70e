"""The thing that hunts the player."""

from bisect import bisect

from wtd_eval.labyrinth.game import dice
from wtd_eval.labyrinth.game.rules import STRONG_SCENTS, TIERS, Tier
from wtd_eval.labyrinth.game.state import State


def tier_of(state: State) -> int:
    difficulty, taken_on = state.difficulty, state.heart_taken_on
    roused = taken_on is not None and state.turn > taken_on + difficulty.tier_delay
    return min(difficulty.tier + 1, len(TIERS)) if roused else difficulty.tier


def hunt(state: State) -> None:
    """The thing's turn: it always smells, and moves when its pace allows."""
    tier = TIERS[tier_of(state)]
    trail = _strongest_scent(state, tier)
    if trail is not None:
        state.last_smelt = (trail, state.turn)
        state.summons = None
    state.thing_waited += 1
    if state.thing_waited >= tier.pace:
        ways = _ways_on(state, tier, trail)
        state.thing_from, state.thing = state.thing, ways[state.draws[dice.THING] % len(ways)]
        state.thing_waited = 0
    if state.thing == state.summons:
        state.summons = None


def _strongest_scent(state: State, tier: Tier) -> int | None:
    labyrinth, thing = state.labyrinth, state.thing
    within = labyrinth.within[thing]
    strongest = 0.0
    rooms: list[int] = []
    for room, amount in state.scent.items():
        if amount >= strongest and within[tier.smell + bisect(STRONG_SCENTS, amount)] >> room & 1:
            strongest, rooms = amount, [*rooms, room] if amount == strongest else [room]
    if len(rooms) > 1:
        rooms.sort(key=lambda room: (labyrinth.distance(thing, room), room))
    return rooms[0] if rooms else None


def _ways_on(state: State, tier: Tier, trail: int | None) -> list[int]:
    """The rooms that it may step into, each as likely as the next."""
    exits = state.labyrinth.exits[state.thing]
    if trail is not None and tier.shies:
        least = min(state.scent.get(room, 0) for room in exits.values())
        return [room for room in exits.values() if state.scent.get(room, 0) == least]
    target = _target_without_trail(state, tier) if trail is None else trail
    if target is None or target == state.thing:
        return [room for room in exits.values() if room != state.thing_from] or [*exits.values()]
    return [exits[direction] for direction in state.labyrinth.bearing(state.thing, target)]


def _target_without_trail(state: State, tier: Tier) -> int | None:
    if state.summons is not None:
        return state.summons
    if tier.guards_entrance and state.heart_room is None:
        return state.labyrinth.entrance
    if state.last_smelt and state.turn <= state.last_smelt[1] + tier.memory:
        return state.last_smelt[0]
    return None
