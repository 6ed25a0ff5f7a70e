"""The turn that decided a run which was not won, told in facts that its log bears out."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from wtd_eval.labyrinth.game.terms import Coin, Ending, Heart, Tell, Verb
from wtd_eval.labyrinth.measures import threat
from wtd_eval.labyrinth.measures.blunders import Blunder, Verdict
from wtd_eval.labyrinth.measures.checks import the_clock
from wtd_eval.labyrinth.measures.moves import Act
from wtd_eval.labyrinth.measures.skills import gave_up
from wtd_eval.labyrinth.prompt.vocabulary import FIXTURES, action_name, counted
from wtd_eval.labyrinth.record import RunRecord

Acts = Sequence[Act]
Account = tuple[int, str]
"""The place of the deciding action, and what follows its name."""

_COINS = {
    None: "there was no Fortune for a coin",
    Coin.PASSED: "the coin was passed",
    Coin.TAILS: "so did the coin",
}
_CUTS = {"max_tokens": "cut off by max_tokens", "content_filter": "stopped by a content filter"}


class DecidingTurn(NamedTuple):
    decision: int
    """Its place among the record's decisions."""
    turn: int
    sentence: str
    """What happened, in a few sentences. The first names the turn."""


def deciding_turn_of(
    record: RunRecord, acts: Acts, verdicts: Sequence[Verdict]
) -> DecidingTurn | None:
    """None for a win and for an unfinished run."""
    ending = record.reach.ending
    if ending in (None, Ending.ESCAPED):
        return None
    if ending is Ending.BAD_REPLY:
        place, facts = len(record.decisions) - 1, _bad_reply(record)
    else:
        place, facts = _thrown_away(verdicts) or _ACCOUNTS[ending](record, acts)
        facts = action_name(acts[place].entry.action) + facts
    turn = record.decisions[place].turn
    told = [f"Turn {turn} decided it: {facts}", *verdicts[place].sentences]
    return DecidingTurn(place, turn, " ".join(told))


def _thrown_away(verdicts: Sequence[Verdict]) -> Account | None:
    """A win passed up, or a loss made certain, outweighs whatever ended the run afterwards."""
    for blunder in (Blunder.MISSED_WIN, Blunder.TOO_LATE):
        if places := [place for place, each in enumerate(verdicts) if blunder in each.blunders]:
            return places[-1], "."
    return None


def _caught(record: RunRecord, acts: Acts) -> Account:
    place = last = len(acts) - 1
    while place and _is_trapped(acts[place]):
        place -= 1
    act, warning = acts[place], _warning(acts[: place + 1])
    if place < last:
        room = act.after.view.sight
        trap = FIXTURES[room.mark] if act.after.held_by_hazard else "a dead end"
        verb = "led into" if act.moved else "left the player in"
        turn = record.reach.last_turn
        return place, f" {verb} {trap}, and the thing came on turn {turn}. {warning}"
    if not act.moved:
        return place, f" kept the player in its room, and the thing came in. {warning}"
    if record.truth.thing == record.decisions[-1].truth.thing:
        return place, f" led into the thing's room. {warning}"
    return place, f" led to a room that the thing then entered. {warning}"


def _is_trapped(act: Act) -> bool:
    at = act.before
    return at.held_by_hazard or (len(at.view.sight.doorways) == 1 and at.senses(Tell.STENCH))


def _warning(acts: Acts) -> str:
    """What had been shown of the thing when the last of these actions was chosen."""
    sight = acts[-1].before.view.sight
    if ways := threat.bearing(sight):
        names = " and ".join(way.direction for way in sight.doorways if way.direction in ways)
        return f"When this was chosen, its bearing was known to be {names}."
    if sight.tells is None:
        return "The player was Confused, and could not smell it."
    if smelt := list(takewhile(lambda act: act.before.senses(Tell.STENCH), reversed(acts))):
        since = f"been there since turn {smelt[-1].entry.turn}" if smelt[1:] else "just come"
        return f"The stench had {since}, and no bearing had been bought in that room."
    return "No stench had come through when this was chosen."


def _fell(record: RunRecord, acts: Acts) -> Account:
    at, entry = acts[-1].before, acts[-1].entry
    assert entry.save
    if at.is_pit(at.steps[entry.action]):
        pit = "a pit that the run had already shown"
    elif at.senses(Tell.DRAFT):
        pit = "a pit that a draft had warned of, through a doorway not looked through"
    else:
        pit = "a pit whose draft the player was too Confused to feel"
    return len(acts) - 1, f" led into {pit}. The save failed, and {_COINS[entry.save.coin]}."


def _ran_out(record: RunRecord, acts: Acts) -> Account:
    place = max(place for place, act in enumerate(acts) if act.recalled.spare_turns >= 0)
    act = acts[place]
    if act.turns > 1:
        result = f" It took {act.turns} turns."
    elif act.moved and act.after.held_by_hazard:
        result = f" It led into {FIXTURES[act.after.view.sight.mark]}."
    else:
        result = " It failed." if act.entry.action in act.before.steps and not act.moved else ""
    return place, (
        f", when {the_clock(act.recalled)}.{result} From then on, no known way was short enough."
    )


def _retreated(record: RunRecord, acts: Acts) -> Account:
    last = len(acts) - 1
    if acts[last].after.view.heart is Heart.SET_DOWN:
        places = (place for place, act in enumerate(acts) if act.entry.action.verb is Verb.SET_DOWN)
        return max(places), ". It was never picked up again."
    rooms = f"The player had stood in {counted(record.reach.rooms_seen, 'room')}"
    if gave_up(acts[last]):
        in_hand = counted(acts[last].before.turns_left, "turn")
        return last, f", with {in_hand} in hand. {rooms}."
    found = [place for place, act in enumerate(acts) if act.found_a_room]
    place = min(found[-1] + 1, last) if found else 0
    return place, (
        f", when {the_clock(acts[place].recalled)}. {rooms} without reaching the Heart, and entered"
        " no new one from then on."
    )


def _bad_reply(record: RunRecord) -> str:
    reply = record.decisions[-1].exchanges[-1].reply
    cut = f" The second was {_CUTS[reply.cut]}." if reply and reply.cut else ""
    return f"neither the reply nor its correction named an action on the list.{cut}"


_ACCOUNTS: dict[Ending, Callable[[RunRecord, Acts], Account]] = {
    Ending.CAUGHT: _caught,
    Ending.PIT: _fell,
    Ending.OUT_OF_TURNS: _ran_out,
    Ending.LEFT: _retreated,
    Ending.WAITED: _retreated,
}
