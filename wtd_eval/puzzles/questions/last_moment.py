"""The one way home when no turn can be spared, and the proof that no other action will do."""

from dataclasses import dataclass
from itertools import pairwise

from wtd_eval.labyrinth.game.terms import Direction, Heart, Mark, Tell
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room, beyond, direction_to
from wtd_eval.labyrinth.knowledge.routes import distances, shortest_way
from wtd_eval.labyrinth.knowledge.situation import BY_PORTAL
from wtd_eval.puzzles.questions.proof import bearings, named
from wtd_eval.puzzles.questions.question import WALKING, Question, Solution

DIGITS = {direction: str(digit) for digit, direction in enumerate(Direction, 1)}


@dataclass(frozen=True)
class OnlyWay(Question):
    """Its depth is the number of moves. It is asked only where they use up the turns."""

    unit = ""
    is_route = True

    @property
    def prose(self) -> str:
        digits = ", ".join(f"{digit} for {direction}" for direction, digit in DIGITS.items())
        return (
            f"{WALKING}\n"
            "Exactly one way takes you from here to the entrance before the turns run out. What "
            f"is it? Write its moves in order as the digits of one number: {digits}. "
            "For example, west and then north would be 41."
        )

    def solve(self, known: KnownMap) -> Solution | None:
        moves = distances(known.links, known.home)
        if moves[known.here] != known.view.turns_left:
            return None
        way, directions = shortest_way(known.links, known.here, known.home), way_home(known)
        if any(sum(moves[it] < moves[room] for it in known.links[room]) > 1 for room in way):
            return None
        steps = [
            *bearings(known),
            f"It is turn {known.view.turn} of {known.view.difficulty.turns}, which leaves "
            f"{known.view.turns_left} moves.",
            *(
                f"From {named(room)}, the moves of the shortest known way by each doorway are: "
                + ", ".join(
                    f"{direction_to(room, other)} {moves[other] + 1}" for other in known.links[room]
                )
                + f". Only {direction} is in time."
                for room, direction in zip(way, directions, strict=False)
            ),
        ]
        return Solution(int("".join(map(DIGITS.__getitem__, directions))), steps, len(directions))


def way_home(known: KnownMap) -> list[Direction]:
    way = shortest_way(known.links, known.here, known.home)
    return [direction_to(*step) for step in pairwise(way)]


def why_forced(known: KnownMap) -> str | None:
    """The proof that any action but the first move home is too late, if that can be proved."""
    first, turns = way_home(known)[0], known.view.turns_left - 1
    others = [room for room in known.links[known.here] if room != beyond(known.here, first)]
    if known.marks[known.here] is Mark.PORTAL or _might_get_home(known, others, turns):
        return None
    stake = "win" if known.view.heart is Heart.CARRIED else "avoid a loss"
    return (
        f"Only moving {first} can still {stake}. After any other move, or a turn spent here, "
        f"{turns} turns are left. That is too few to reach the entrance, even if every wall that "
        "you have not seen has a doorway, and every room that might hold a portal has one."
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
