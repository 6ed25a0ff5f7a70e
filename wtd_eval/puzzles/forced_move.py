"""The one action that can still win or avoid a loss, and the proof that no other will do."""

from itertools import pairwise
from typing import NamedTuple

from wtd_eval.labyrinth.game.state import State
from wtd_eval.labyrinth.game.terms import Direction, Heart, Mark, Outcome, Tell, Verb
from wtd_eval.labyrinth.game.view import Action
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room, beyond, direction_to
from wtd_eval.labyrinth.knowledge.situation import BY_PORTAL
from wtd_eval.puzzles.walker import play


class ForcedMove(NamedTuple):
    action: Action
    proof: str


def forced_move(state: State, known: KnownMap) -> ForcedMove | None:
    """The way home must be one of several, turn a corner, and truly get the player there."""
    way, turns = [direction_to(*step) for step in pairwise(known.way_home)], known.view.turns_left
    others = [room for room in known.links[known.here] if room != known.through(way[0])]
    if not others or len(set(way)) < 2 or known.marks[known.here] is Mark.PORTAL:
        return None
    if _might_get_home(known, others, turns - 1):
        return None
    moves = []
    for direction in way:
        listed = {action.direction: action for action in state.actions if action.verb is Verb.MOVE}
        if direction not in listed:
            return None
        moves.append(listed[direction])
        state = play(state, moves[-1])
    if not state.ending or state.ending.outcome is Outcome.LOSS:
        return None
    stake = "win" if known.view.heart is Heart.CARRIED else "avoid a loss"
    return ForcedMove(
        moves[0],
        f"Only moving {way[0]} can still {stake}. After any other move, or a turn spent here, "
        f"{turns - 1} turns are left. That is too few to reach the entrance, even if every wall "
        "that you have not seen has a doorway, and every room that might hold a portal has one.",
    )


def _might_get_home(known: KnownMap, others: list[Room], turns: int) -> bool:
    """Whether the kindest labyrinth that fits the log has a way home from here or these rooms."""
    no_portal = {room for room, mark in known.marks.items() if mark is not Mark.PORTAL}
    no_portal |= known.clues_to(Tell.HUM)[0]
    reached = {known.here, *others}
    for left in range(turns, -1, -1):
        if known.home in reached or (left >= BY_PORTAL and reached - no_portal):
            return True
        reached |= {
            other
            for room in reached
            for other in (beyond(room, direction) for direction in Direction)
            if other in known.links.get(room, ()) or known.marks.keys().isdisjoint((room, other))
        }
    return False
