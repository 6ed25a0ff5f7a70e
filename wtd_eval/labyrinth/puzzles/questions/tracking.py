"""Where the thing can be, after a run of stenches and bearings.

How far off it is depends on doorways that the player has not seen, so the question gives them all.
"""

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar, Self

from wtd_eval.labyrinth.game.labyrinth import ROOMS
from wtd_eval.labyrinth.game.rules import STENCH_RANGE, TIERS
from wtd_eval.labyrinth.game.terms import Mark, Tell
from wtd_eval.labyrinth.game.view import Chart, Sight
from wtd_eval.labyrinth.prompt import chart
from wtd_eval.labyrinth.prompt.readback import read_chart
from wtd_eval.labyrinth.puzzles.questions.question import Question, Solution
from wtd_eval.labyrinth.puzzles.survey import Links, Room, Survey, beyond, named, room_at

_RULES = (
    "Above is a plan of the whole labyrinth, with every doorway. It marks only the lair, L, where "
    "the thing began. The thing moves on turn 2, turn 4 and every even turn, after your action "
    "and before you sense what that turn's log entry shows. It does so during a long action too. "
    "Each time it must go through exactly one doorway. Suppose that it may take any doorway, even "
    "straight back, whatever your scent and whatever the room holds. It has never been in the same "
    "room as you: you never walked in on it, and it never walked in on you. An entry shows the "
    "stench exactly when the thing is then 1 or 2 doorways from you, unless you are Confused. "
    "After a Focus, and until you leave that room, the stench is shown at every doorway that "
    "begins a shortest way to the thing, and at no other. Go by these rules and the whole log, "
    "and draw nothing from creatures or from the way that you chose to walk."
)


@dataclass(frozen=True)
class _Tracking(Question):
    """Its depth is the number of rooms that the thing might be in, summed over its moves."""

    plan: Chart
    asked: ClassVar[str]

    @property
    def text(self) -> str:
        drawing = (line.text for line in chart.drawn(self.plan) if line.kind != "key")
        return "\n".join([*drawing, _RULES, self.asked])

    @classmethod
    def _guess(cls, text: str) -> Self:
        if not (plan := read_chart(text)):
            raise ValueError("There is no plan.")
        return cls(plan)

    def _track(self, survey: Survey, counting: bool) -> tuple[Counter[Room], list[str], int]:
        """For each room, the number of the thing's possible paths that end there."""
        view = survey.view
        links = {
            room_at(number): [beyond(room_at(number), way) for way in self.plan.doorways[number]]
            for number in ROOMS
        }
        paths = Counter(room_at(room) for room in ROOMS if self.plan.marks[room] is Mark.LAIR)
        steps, depth = [f"The thing began in {named(*paths)}."], 0
        if counting:
            steps.append("After each room is the number of paths that end there.")
        ends = [*(entry.turn for entry in view.log[1:]), view.turn]
        for entry, end, (here, sight) in zip(view.log, ends, survey.trail[1:], strict=True):
            before = paths.copy()
            del paths[here]
            for turn in range(entry.turn, end):
                if turn % TIERS[view.difficulty.tier].pace == 0:
                    paths = _moved(paths, links)
                    del paths[here]
                    depth += len(paths)
            paths = _fitting(paths, links, here, sight)
            if paths != before:
                rooms = (named(it) + (f" {paths[it]}" if counting else "") for it in sorted(paths))
                steps.append(
                    f"After turn {end - 1} you are in {named(here)}, {_sensed(sight)}. "
                    f"It can be in {', '.join(rooms)}."
                )
        return paths, steps, depth


@dataclass(frozen=True)
class Whereabouts(_Tracking):
    asked = "In how many different rooms could the thing be now?"

    def solve(self, survey: Survey) -> Solution:
        paths, steps, depth = self._track(survey, counting=False)
        return Solution(len(paths), steps, depth)


@dataclass(frozen=True)
class Paths(_Tracking):
    asked = (
        "A path is the whole sequence of rooms that the thing has been in, from the lair until "
        "now. How many different paths could it have taken?"
    )

    def solve(self, survey: Survey) -> Solution:
        paths, steps, depth = self._track(survey, counting=True)
        return Solution(paths.total(), [*steps, "Add up the last line's numbers."], depth)


def _moved(paths: Counter[Room], links: Links) -> Counter[Room]:
    moved: Counter[Room] = Counter()
    for room, count in paths.items():
        for other in links[room]:
            moved[other] += count
    return moved


def _fitting(paths: Counter[Room], links: Links, here: Room, sight: Sight) -> Counter[Room]:
    """The paths that end where the thing would give just what the player sensed."""
    if sight.tells is None:
        return paths
    assert STENCH_RANGE == 2
    # On a grid, no room is both one doorway away and two.
    behind = {first: {first, *links[first]} for first in links[here]}
    near = set().union(*behind.values())
    if Tell.STENCH not in sight.tells:
        return Counter({room: count for room, count in paths.items() if room not in near})
    for doorway in sight.doorways:
        if not doorway.bearing_unbought:
            that_way = behind[beyond(here, doorway.direction)]
            near = near & that_way if Tell.STENCH in (doorway.through or ()) else near - that_way
    return Counter({room: count for room, count in paths.items() if room in near})


def _sensed(sight: Sight) -> str:
    if sight.tells is None:
        return "Confused"
    if Tell.STENCH not in sight.tells:
        return "with no stench"
    ways = [way.direction for way in sight.doorways if Tell.STENCH in (way.through or ())]
    return f"with the stench to the {' and '.join(ways)}" if ways else "with the stench"
