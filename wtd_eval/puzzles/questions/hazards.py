"""What the tells prove about the hazards in the rooms not yet entered."""

from dataclasses import dataclass
from math import prod

from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.puzzles.questions.proof import named
from wtd_eval.puzzles.questions.question import Question, Solution
from wtd_eval.puzzles.questions.tells import deduce

_RULES = (
    "This is about the rooms marked ? on your map, which shows every doorway of each room that you "
    "have stood in. A room holds one of the four hazards (pit, "
    "spore bloom, snare, portal) or none, and never two. A hazard's tell comes through to a room "
    "exactly when at least one room joined to it by a doorway holds that hazard, whether or not "
    "you have stood in that one. A room's own hazard gives no tell in it, and an entry in which "
    "you were Confused says nothing of the rooms around. Go by these rules, the four hazards' "
    "tells in the whole log, and the hazards of the rooms that you have stood in. Draw nothing "
    "from any other tell, or from the way that you chose to walk."
)


@dataclass(frozen=True)
class Clear(Question):
    """Its depth is the number of tells that a room not yet entered must explain."""

    @property
    def prose(self) -> str:
        return f"{_RULES}\nHow many of the rooms marked ? are certain to hold no hazard?"

    def solve(self, known: KnownMap) -> Solution:
        groups, needs, steps = deduce(known)
        clear = sorted(
            room
            for group in groups
            for place, room in enumerate(group.rooms)
            if not any(layout[place] for layout in group.layouts)
        )
        steps.append(f"So the rooms certain to hold no hazard are: {named(*clear) or 'none'}.")
        return Solution(len(clear), steps, len(needs))


@dataclass(frozen=True)
class Layouts(Question):
    """Its depth is the number of rooms whose contents the tells leave open."""

    unit = "layouts"

    @property
    def prose(self) -> str:
        return (
            f"{_RULES}\nA layout says, for every room marked ?, which hazard it holds or that it "
            "holds none. There is no limit on how many there are of one kind. "
            "How many different layouts fit all of this?"
        )

    def solve(self, known: KnownMap) -> Solution:
        groups, _, steps = deduce(known)
        steps += [
            "No tell ties one of these groups of rooms to another, so their layouts multiply:",
            *(f"{named(*it.rooms)}: {len(it.layouts)}." for it in groups if len(it.layouts) > 1),
        ]
        contents = (set(room) for group in groups for room in zip(*group.layouts, strict=True))
        open_rooms = sum(len(possible) > 1 for possible in contents)
        return Solution(prod(len(group.layouts) for group in groups), steps, open_rooms)
