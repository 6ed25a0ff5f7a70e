"""One check for each blunder. Each sees only what was shown, and errs toward mercy."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from wtd_eval.labyrinth.game.rules import FREE_WITH, HEART_RANGE, RULES
from wtd_eval.labyrinth.game.terms import Call, Event, Hazard, Heart, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, Choice, Result
from wtd_eval.labyrinth.game.worlds import is_other_world, is_reshaped
from wtd_eval.labyrinth.knowledge import threat
from wtd_eval.labyrinth.knowledge.rooms import Room, across_the_grid, costs_from
from wtd_eval.labyrinth.knowledge.situation import BY_PORTAL, FEW_SPARE_TURNS, Situation
from wtd_eval.labyrinth.prompt.vocabulary import action_name, counted


class Chance(NamedTuple):
    """The choices that would make a blunder, and the facts that show it."""

    choices: Sequence[Choice] = ()
    reason: str = ""


def missed_win(at: Situation) -> Chance:
    for step, room in at.steps.items() if at.laden else ():
        if step.verb is Verb.MOVE and room == at.known.home:
            others = [action for action in at.view.actions if action != step]
            return Chance(others, f"{action_name(step)} led into the entrance, with the Heart")
    return Chance()


def fatal_pass(at: Situation) -> Chance:
    if at.view.offer and at.view.offer.fatal:
        return Chance([Call.PASS], "to pass was to fall, and a flip had an even chance")
    return Chance()


def too_late(at: Situation) -> Chance:
    if not 0 <= at.spare_turns <= FEW_SPARE_TURNS:
        return Chance()
    if at.turns_home and at.senses(Tell.STENCH) and _may_bar_the_way(at):
        return Chance()
    if offer := at.view.offer:
        stands, heads = (_room_after(at, offer.action, it) for it in (offer.stands, offer.heads))
        saves = offer.heads.turns + at.turns_from(heads) <= at.view.turns_left
        lost = saves and _is_too_late(at, stands, offer.stands.turns)
        reason = f"{the_clock(at)}, and it passed the coin when only heads could leave time"
        return Chance([Call.PASS] if lost else [], reason)
    return Chance(
        [action for action in at.view.actions if _cannot_get_home_after(at, action)],
        f"{the_clock(at)}, and after this choice no walk could be short enough",
    )


def toward_stench(at: Situation) -> Chance:
    toward = _along_bearing(at)
    safe = _safe_steps(at) if toward else []
    if not safe or threat.cannot_be_met(at.view):
        return Chance()
    return Chance(
        toward,
        "the thing was shown to lie that way, within two rooms, and nothing showed it or a pit"
        f" beyond {action_name(safe[0])}",
    )


def known_pit(at: Situation) -> Chance:
    pits = [step for step, room in at.steps.items() if at.is_pit(room)]
    safe = _safe_steps(at) if pits else []
    # With the thing near and its bearing unknown, any other doorway may be the worse one.
    fleeing = threat.hunted(at.view) and not threat.bearing(at.view.sight)
    if not safe or fleeing:
        return Chance()
    the_thing = "the thing, " if at.view.difficulty.tier else ""
    return Chance(
        [
            step
            for step in pits
            if not _leads_home(at, step, safe) and not _leads_to_heart(at, step)
        ],
        f"a look, a visit or the drafts had proved the pit, {action_name(safe[0])} was open, and"
        f" nothing shown of {the_thing}the clock or the Heart called for the risk",
    )


def blind_on_draft(at: Situation) -> Chance:
    may_focus = any(action.verb is Verb.FOCUS for action in at.view.actions)
    if not may_focus or not at.senses(Tell.DRAFT) or any(map(at.is_pit, at.steps.values())):
        return Chance()
    if threat.hunted(at.view) or at.time_is_short or _is_racing_for_heart(at):
        return Chance()
    blind, world = [step for step in at.steps if at.is_blind(step)], at.view.difficulty
    if is_other_world(world):
        # It states the Heart's distance and the number of pits, and either may vouch for a room.
        blind = [
            step
            for step in blind
            if not at.senses(Tell.COPPER)
            and len(at.known.pits_with(at.steps[step])) <= world.pits[1]
        ]
    no_stench = "with no stench " if world.tier else ""
    return Chance(
        blind, f"the draft could have come from that room, and {no_stench}there was time to look"
    )


def away_from_home(at: Situation) -> Chance:
    view = at.view
    if not at.laden or threat.lately_hunted(view):
        return Chance()
    if view.sight.creature or at.senses(Tell.SKITTERING):
        return Chance()
    known, turns = at.known, at.turns_home
    clear = {room for room, hazard in known.hazards.items() if hazard in (None, Hazard.PORTAL)}
    unhindered = costs_from(known.links, known.home, lambda room: 1 if room in clear else inf)
    # Going round a hazard is no blunder, so a quickest known way home must be known to have none.
    ways = [step for step, room in at.steps.items() if unhindered.get(room, inf) < turns < inf]
    if not ways:
        return Chance()
    return Chance(
        [step for step, room in at.steps.items() if at.at_best(room, turning_back=False) > turns],
        f"{action_name(ways[0])} began a clear way home of {counted(int(turns), 'move')}, and no"
        " walk by this doorway could be as short",
    )


def idle_focus(at: Situation) -> Chance:
    view = at.view
    if view.companion and view.companion.kind is FREE_WITH[Verb.FOCUS]:
        return Chance()  # It is then the cheapest way to wait.
    looks = [action for action in view.actions if action.verb is Verb.FOCUS]
    return Chance(
        [look for look in looks if look.direction and not view.focus_is_new(look.direction)],
        "the message said that it would show only what was shown already",
    )


def the_clock(at: Situation) -> str:
    """The turns left and the known way home, as a clause."""
    turns = at.view.turns_left
    left = f"there {'was' if turns == 1 else 'were'} {counted(turns, 'turn')} left"
    if at.turns_home == inf:
        return f"{left} and no known way home"
    if not at.turns_home:
        return f"{left} and the player stood in the entrance"
    return f"{left} and the known way home needed {int(at.turns_home)}"


def _along_bearing(at: Situation) -> list[Action]:
    """The entrance is left out while the Heart is carried: that step wins, whoever is there."""
    ways = threat.bearing(at.view.sight)
    return [
        step
        for step, room in (at.steps.items() if ways else ())
        if step.direction in ways and not (at.laden and room == at.known.home)
    ]


def _may_bar_the_way(at: Situation) -> bool:
    """Whether the thing, which is near, could lie beyond every step that is still in time."""
    ways = threat.bearing(at.view.sight)
    return not ways or all(step.direction in ways for step in at.steps if _in_time(at, step))


def _in_time(at: Situation, step: Action) -> bool:
    return 1 + at.turns_from(at.steps[step]) <= at.view.turns_left


def _safe_steps(at: Situation) -> list[Action]:
    """Steps toward neither the thing nor a known pit, that keep any known way home in time.

    The most inviting comes first: a room that has no pit, and is yet to be explored.
    """
    toward_thing = _along_bearing(at)
    safe = [
        step
        for step, room in at.steps.items()
        if step not in toward_thing
        and not at.is_pit(room)
        and (at.turns_home == inf or _in_time(at, step))
    ]
    return sorted(safe, key=lambda step: (at.is_blind(step), at.steps[step] in at.known.exits))


def _is_racing_for_heart(at: Situation) -> bool:
    """Whether the Heart's place is shown, and fetching it would leave few turns to spare."""
    if (plinth := at.known.plinth) is not None:
        way_there = across_the_grid(at.known.here, plinth)
    else:
        way_there = HEART_RANGE if at.senses(Tell.COPPER) else 0
    return -inf < at.spare_turns <= 2 * way_there + FEW_SPARE_TURNS


def _leads_home(at: Situation, step: Action, safe: list[Action]) -> bool:
    """Whether there is cause to go home, and this pit may be the only way or a quicker one."""
    if at.turns_home == inf:
        return at.laden
    round_pits = min(1 + at.turns_from(at.steps[each], round_pits=True) for each in safe)
    if not at.laden and at.view.turns_left - round_pits > FEW_SPARE_TURNS:
        return False
    through = 1 + at.at_best(at.steps[step], turning_back=False)
    return through <= at.turns_home if round_pits == inf else through < round_pits


def _leads_to_heart(at: Situation, step: Action) -> bool:
    """Whether the Heart may lie beyond this pit, and nothing shows as good a way round."""
    view, known = at.view, at.known
    if view.heart is not Heart.ON_PLINTH:
        return view.heart is Heart.SET_DOWN
    if at.senses(Tell.COPPER):
        shown = {way.direction: way.through for way in view.sight.doorways}
        smelt = [way for way, through in shown.items() if Tell.COPPER in (through or ())]
        may_be_here = step.direction in smelt or (step.direction, None) in shown.items()
        return may_be_here and all(at.is_pit(known.through(way)) for way in smelt)
    if (plinth := known.plinth) is not None:
        beyond, here = (across_the_grid(room, plinth) for room in (at.steps[step], known.here))
        if beyond < here:
            return True
    costs = costs_from(known.links, known.here, lambda room: inf if at.is_pit(room) else 1)
    return all(room in known.exits for room, cost in costs.items() if cost < inf)


def _cannot_get_home_after(at: Situation, action: Action) -> bool:
    if action.verb is Verb.ENTER:
        # A small or crowded world may have no room to land in, and then the player stays.
        may_stay = is_reshaped(at.view.difficulty) and not _is_too_late(at, at.known.here, 1)
        return at.view.turns_left < BY_PORTAL and not may_stay
    turns = min(RULES[action.verb].turns) if action.verb in RULES else 0
    return _is_too_late(at, at.steps.get(action, at.known.here), turns)


def _room_after(at: Situation, action: Action, result: Result) -> Room:
    return at.steps[action] if Event.MOVED in result.events else at.known.here


def _is_too_late(at: Situation, room: Room, turns: int) -> bool:
    """Whether whoever is in `room` after so many turns cannot end the run in the entrance."""
    if room == at.known.home or turns + at.turns_from(room) <= at.view.turns_left:
        return False
    return turns + at.at_best(room) > at.view.turns_left
