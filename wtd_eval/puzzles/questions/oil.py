"""The most oil that can be brought home by a given turn, when the dice are known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from wtd_eval.labyrinth.game.dice import rolled
from wtd_eval.labyrinth.game.rules import ANSWERS, FULL_LAMP, RULES
from wtd_eval.labyrinth.game.senses import HAZARD_MARKS
from wtd_eval.labyrinth.game.terms import Band, Verb
from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.knowledge.rooms import Room, direction_to, distances
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.puzzles.questions.question import Question, Solution, named

_ANSWERS = {
    HAZARD_MARKS[hazard]: [verb for verb in verbs if verb is not Verb.DISARM]
    for hazard, verbs in ANSWERS.items()
}
_VERBS = [Verb.MOVE, Verb.REST, Verb.USE, *(verb for row in _ANSWERS.values() for verb in row)]


class _Stage(NamedTuple):
    """All that matters to the rest of a plan, besides the turn and the oil."""

    room: Room
    held: bool
    flasks: int
    stops_left: frozenset[Room]


class _Plan(NamedTuple):
    oil: int
    actions: tuple[tuple[int, Verb, Band, int, Room], ...] = ()
    """Each one's turn, verb and band, and the oil and the room that it leaves the player with."""


@dataclass(frozen=True)
class MostOil(Question):
    """Its depth is the number of situations to compare."""

    unit = "tenths"

    first_turn: int
    dice: tuple[int, ...]
    errands: tuple[int, ...]
    """The turns on which the player entered the rooms that must be entered again."""

    @property
    def prose(self) -> str:
        last = self.first_turn + len(self.dice) - 1
        dice = (f"turn {turn}: {die}" for turn, die in enumerate(self.dice, self.first_turn))
        errands = " and ".join(f"the room that you entered on turn {it}" for it in self.errands)
        return "\n".join(
            [
                "Suppose that you know the dice. An action uses the d20 of the turn on which it "
                "begins, with the usual modifiers, the lamp's being that of your oil just before "
                f"it. The d20 shows, on {', '.join(dice)}.",
                "You may take only these actions. Each is given with its change in oil on a "
                f"{', '.join(words.BANDS.values())}, in that order.",
                *map(_price_line, _VERBS),
                "Oil never goes below 0 or above 12, and lack of oil forbids no action. A Move "
                "always gets through, and may go only to a room that you have already stood in. "
                "Each time that you enter a room with a spore bloom, your next action must be "
                "Shove or Wait. With a snare, it must be Study or Trip. Such an action always "
                "frees you, and takes the turns given under TIME. Those four cannot be taken at "
                "any other time, and none is owed for the room where you now stand until you enter "
                "it again. You have only the flasks in your status, and flip no coin. Ignore "
                "Confusion, creatures, portals and the thing.",
                f"Every turn from now must be spent on an action, and when turn {last} ends you "
                "must be in the entrance. You may also be in it, or pass through it, earlier. "
                f"On the way you must go back to {errands}"
                f"{', in any order' if self.errands[1:] else ''}. What is the most oil that the "
                f"lamp can hold when turn {last} ends? Give it in tenths, so that 3.4 oil is 34.",
            ]
        )

    def solve(self, known: KnownMap) -> Solution | None:
        view, turns = known.view, len(self.dice)
        rooms = {it.turn: room for it, (room, _) in zip(view.log, known.trail[1:], strict=True)}
        stops = [rooms[turn] for turn in self.errands]
        links = {
            room: [other for other in known.links[room] if other in known.marks]
            for room in known.marks
        }
        moves = {room: distances(links, room) for room in (known.home, *stops)}

        @cache
        def fewest_moves(room: Room, stops: frozenset[Room]) -> int:
            by_each = (moves[stop][room] + fewest_moves(stop, stops - {stop}) for stop in stops)
            return min(by_each, default=moves[known.home][room])

        @cache
        def choices(stage: _Stage) -> list[tuple[Verb, _Stage, int]]:
            return [
                (verb, after, fewest_moves(after.room, after.stops_left))
                for verb, after in _choices(stage, links[stage.room], known)
            ]

        best: list[dict[_Stage, _Plan]] = [{} for _ in range(turns + 1)]
        best[0][_Stage(known.here, False, view.flasks, frozenset(stops))] = _Plan(view.oil)
        for spent, die in enumerate(self.dice):
            for stage, plan in best[spent].items():
                for verb, after, needed in choices(stage):
                    band, oil, taken = _outcome(verb, die, view.difficulty.bonus, plan.oil)
                    if spent + taken + needed <= turns:
                        rival = best[spent + taken].get(after)
                        if not rival or oil > rival.oil:
                            action = (self.first_turn + spent, verb, band, oil, after.room)
                            best[spent + taken][after] = _Plan(oil, (*plan.actions, action))
        if not best[turns]:
            return None
        plan, depth = max(best[turns].values(), key=lambda plan: plan.oil), sum(map(len, best))
        steps = [
            f"By the log, you must go back to {named(*stops)}.",
            "More oil never makes a later roll worse. So it is enough to keep, turn by turn, the "
            "most oil for each room, number of flasks and set of rooms still to enter. Of the "
            f"{depth} such cases, the best at the end comes from this plan, which starts in "
            f"{named(known.here)} with {words.oil_amount(view.oil)} oil:",
            *_told(plan, known.here),
        ]
        return Solution(plan.oil, steps, depth)

    def without_the_log(self, known: KnownMap) -> int | None:
        solution = replace(self, errands=()).solve(known)
        return solution.answer if solution else None


def _choices(stage: _Stage, around: list[Room], known: KnownMap) -> Iterator[tuple[Verb, _Stage]]:
    if stage.held:
        for verb in _ANSWERS[known.marks[stage.room]]:
            yield verb, stage._replace(held=False)
        return
    for room in around:
        held = known.marks[room] in _ANSWERS
        yield Verb.MOVE, _Stage(room, held, stage.flasks, stage.stops_left - {room})
    yield Verb.REST, stage
    if stage.flasks:
        yield Verb.USE, stage._replace(flasks=stage.flasks - 1)


@cache
def _outcome(verb: Verb, die: int, bonus: int, oil: int) -> tuple[Band, int, int]:
    """An action's band, the oil that it leaves, and the turns that it takes."""
    rule = RULES[verb]
    assert rule.dc
    band = rolled(die, rule.stat, bonus, oil, 0, rule.dc).band
    return band, min(max(oil + rule.oil[band], 0), FULL_LAMP), rule.turns[band]


def _name(verb: Verb) -> str:
    return words.ACTIONS[verb].removesuffix(" {direction}")


def _price_line(verb: Verb) -> str:
    changes = (words.oil_change(change) if change else "0" for change in RULES[verb].oil)
    return f"- {_name(verb)}, DC {RULES[verb].dc}: {', '.join(changes)}"


def _told(plan: _Plan, here: Room) -> Iterator[str]:
    for turn, verb, band, oil, room in plan.actions:
        way = f" {direction_to(here, room)} to {named(room)}" if verb is Verb.MOVE else ""
        result = f"a {words.BANDS[band]}, leaves {words.oil_amount(oil)}"
        yield f"Turn {turn}: {_name(verb)}{way}, {result}."
        here = room
