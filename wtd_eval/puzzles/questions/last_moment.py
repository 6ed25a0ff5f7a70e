"""The one way home when no turn can be spared, and the proof that no other action will do."""

from dataclasses import dataclass
from itertools import pairwise

from wtd_eval.labyrinth.game.rules import LANDING_FROM_ENTRANCE
from wtd_eval.labyrinth.game.terms import Direction, Heart, Mark, Tell
from wtd_eval.puzzles.questions.question import WALKING, Question, Solution
from wtd_eval.puzzles.survey import (
    Room,
    Survey,
    beyond,
    direction_to,
    distances,
    named,
    shortest_way,
)

DIGITS = {direction: str(digit) for digit, direction in enumerate(Direction, 1)}
_BY_PORTAL = 1 + LANDING_FROM_ENTRANCE
"""The fewest turns from a portal's room to the entrance, by crossing it."""


@dataclass(frozen=True)
class OnlyWay(Question):
    """Its depth is the number of moves. It is asked only where they use up the turns."""

    @property
    def text(self) -> str:
        digits = ", ".join(f"{digit} for {direction}" for direction, digit in DIGITS.items())
        return (
            f"{WALKING}\n"
            "Exactly one way takes you from here to the entrance before the turns run out. What "
            f"is it? Write its moves in order as the digits of one number: {digits}. "
            "For example, west and then north would be 41."
        )

    def solve(self, survey: Survey) -> Solution | None:
        moves = distances(survey.links, survey.home)
        if moves[survey.here] != survey.turns_left:
            return None
        way, directions = shortest_way(survey.links, survey.here, survey.home), way_home(survey)
        if any(sum(moves[it] < moves[room] for it in survey.links[room]) > 1 for room in way):
            return None
        steps = [
            *survey.bearings,
            f"It is turn {survey.view.turn} of {survey.view.difficulty.turns}, which leaves "
            f"{survey.turns_left} moves.",
            *(
                f"From {named(room)}, the moves of the shortest known way by each doorway are: "
                + ", ".join(
                    f"{direction_to(room, other)} {moves[other] + 1}"
                    for other in survey.links[room]
                )
                + f". Only {direction} is in time."
                for room, direction in zip(way, directions, strict=False)
            ),
        ]
        return Solution(int("".join(map(DIGITS.__getitem__, directions))), steps, len(directions))


def way_home(survey: Survey) -> list[Direction]:
    way = shortest_way(survey.links, survey.here, survey.home)
    return [direction_to(*step) for step in pairwise(way)]


def why_forced(survey: Survey) -> str | None:
    """The proof that any action but the first move home is too late, if that can be proved."""
    first, turns = way_home(survey)[0], survey.turns_left - 1
    others = [room for room in survey.links[survey.here] if room != beyond(survey.here, first)]
    if survey.marks[survey.here] is Mark.PORTAL or _might_get_home(survey, others, turns):
        return None
    stake = "win" if survey.view.heart is Heart.CARRIED else "avoid a loss"
    return (
        f"Only moving {first} can still {stake}. After any other move, or a turn spent here, "
        f"{turns} turns are left. That is too few to reach the entrance, even if every wall that "
        "you have not seen has a doorway, and every room that might hold a portal has one."
    )


def _might_get_home(survey: Survey, others: list[Room], turns: int) -> bool:
    """Whether the kindest labyrinth that fits the log has a way home from here or these rooms."""
    no_portal = {room for room, mark in survey.marks.items() if mark is not Mark.PORTAL}
    for room, sight in survey.trail:
        if sight.tells is not None and Tell.HUM not in sight.tells:
            no_portal.update(survey.links[room])
    reached = {survey.here, *others}
    for left in range(turns, -1, -1):
        if survey.home in reached or (left >= _BY_PORTAL and reached - no_portal):
            return True
        reached |= {
            other
            for room in reached
            for other in (beyond(room, direction) for direction in Direction)
            if other in survey.links.get(room, ()) or survey.marks.keys().isdisjoint((room, other))
        }
    return False
