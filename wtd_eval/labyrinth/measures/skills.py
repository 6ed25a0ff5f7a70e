"""A run's skills, each as a count of events over the chances that the run gave."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wtd_eval.core.skills import Skill
from wtd_eval.labyrinth.game.terms import Ending, Event, Heart, Tell, Verb
from wtd_eval.labyrinth.game.view import Entry
from wtd_eval.labyrinth.measures.moves import Move
from wtd_eval.labyrinth.measures.position import Position, hunted

FEW_SPARE_TURNS = 3
"""It is time to turn back when the known way home leaves no more turns over than this."""


class Act(NamedTuple):
    """One action with its coins: where it was chosen, its entry in the log, and where it led."""

    before: Position
    entry: Entry
    after: Position

    @property
    def turns(self) -> int:
        """One that ends the run still took its turn."""
        return max(self.after.view.turn - self.before.view.turn, min(self.entry.result.turns, 1))

    @property
    def moved(self) -> bool:
        return Event.MOVED in self.entry.result.events


Acts = Sequence[Act]


def skill_tallies(moves: Sequence[Move]) -> dict[str, dict[str, int]]:
    acts = list(acts_of(moves))
    outcomes = {skill.key: list(events(acts)) for skill, events in _EVENTS.items()}
    return {key: {"count": sum(each), "chances": len(each)} for key, each in outcomes.items()}


def acts_of(moves: Sequence[Move]) -> Iterator[Act]:
    for _, group in groupby(moves, key=lambda move: move.decision):
        choices = list(group)
        after = choices[-1].after
        if not after.view.offer:  # A run can stop while its coin is still unanswered.
            yield Act(choices[0].before, after.view.log[-1], after)


def _new_rooms(acts: Acts) -> Iterator[bool]:
    for act in acts:
        if act.before.view.heart is not Heart.ON_PLINTH or _time_is_short(act.before):
            return
        is_new = act.after.atlas.here not in act.before.atlas.exits
        yield from (is_new and turn == 0 for turn in range(act.turns))


def _pits_entered(acts: Acts) -> Iterable[bool]:
    return (bool(act.entry.save) for act in acts if act.moved and act.before.senses(Tell.DRAFT))


def _meetings_survived(acts: Acts) -> Iterator[bool]:
    near = False
    for act in acts:
        if act.entry.ending is Ending.CAUGHT:
            yield False
        elif act.entry.ending:
            yield from [True] * near
        elif act.after.view.sight.tells is not None:
            was_near, near = near, act.after.senses(Tell.STENCH)
            yield from [True] * (was_near and not near)


def _moves_home(acts: Acts) -> Iterable[bool]:
    return (
        act.after.moves_home < act.before.moves_home
        for act in acts
        if act.moved
        and act.before.view.heart is Heart.CARRIED
        and not hunted(act.before.view.sight)
    )


def _turned_back(acts: Acts) -> Iterator[bool]:
    if any(act.before.view.heart is Heart.ON_PLINTH and _time_is_short(act.before) for act in acts):
        last = acts[-1]
        in_time = last.before.moves_home <= last.before.turns_left
        yield in_time and last.entry.ending is not Ending.OUT_OF_TURNS


def _idle_turns(acts: Acts) -> Iterator[bool]:
    for act in acts:
        view, action = act.before.view, act.entry.action
        idle = action.verb is Verb.REST or Event.FOUND_NOTHING in act.entry.result.events
        if action.verb is Verb.FOCUS and action.direction:
            idle = not view.focus_is_new(action.direction)
        yield from [idle and not hunted(view.sight)] * act.turns


def _gave_up(acts: Acts) -> Iterator[bool]:
    for act in acts[-1:]:
        there_and_back = 2 * max(act.before.view.difficulty.heart_distance)
        yield act.entry.ending is Ending.LEFT and act.before.turns_left >= there_and_back


def _time_is_short(position: Position) -> bool:
    return position.turns_left - position.moves_home <= FEW_SPARE_TURNS


_EVENTS: dict[Skill, Callable[[Acts], Iterable[bool]]] = {
    Skill(
        key="new_rooms",
        name="exploring",
        meaning="of turns spent seeking the Heart reached a new room",
        higher_is_better=True,
    ): _new_rooms,
    Skill(
        key="pits_entered",
        name="heeding drafts",
        meaning="of steps taken on a draft went into a pit",
        higher_is_better=False,
    ): _pits_entered,
    Skill(
        key="meetings_survived",
        name="evading the thing",
        meaning="of meetings with the thing were survived",
        higher_is_better=True,
    ): _meetings_survived,
    Skill(
        key="moves_home",
        name="finding the way home",
        meaning="of moves with the Heart shortened the known way home",
        higher_is_better=True,
    ): _moves_home,
    Skill(
        key="turned_back",
        name="watching the clock",
        meaning="of runs that grew short of time turned back soon enough",
        higher_is_better=True,
    ): _turned_back,
    Skill(
        key="idle_turns",
        name="using its turns",
        meaning="of turns were spent on nothing",
        higher_is_better=False,
    ): _idle_turns,
    Skill(
        key="gave_up",
        name="persevering",
        meaning="of runs were given up with time in hand",
        higher_is_better=False,
    ): _gave_up,
}

SKILLS = tuple(_EVENTS)
