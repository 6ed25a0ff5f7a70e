"""From the messages back to the View that they were written from.

The `wtd/` players see a run only through this, which proves that the text is enough to play from.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product, takewhile
from typing import TypeVar

from wtd_eval.labyrinth.game.dice import Roll
from wtd_eval.labyrinth.game.labyrinth import GRID, ROOMS
from wtd_eval.labyrinth.game.rules import RULES, SIDE, difficulty_named
from wtd_eval.labyrinth.game.terms import (
    Band,
    Direction,
    Heart,
    Kind,
    Lamp,
    Mark,
    Stat,
    Tell,
    Temper,
    Verb,
)
from wtd_eval.labyrinth.game.view import (
    Action,
    Chart,
    Companion,
    Doorway,
    Entry,
    Growl,
    Offer,
    Result,
    Sight,
    View,
)
from wtd_eval.labyrinth.prompt import chart
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.log import OIL_CAUSES, PLAIN_RESULTS
from wtd_eval.labyrinth.prompt.messages import FACES, SAVING

T = TypeVar("T")

_DIRECTION = f"({'|'.join(Direction)})"
_BAND = f"({'|'.join(words.BANDS.values())})"
# Whatever precedes the log, such as a system message that was folded in, is passed over.
_TURN_MESSAGE = (
    f"(?s){words.SECTIONS[0]}\n((?:Before turn 1|\\w+ entries of this run).*?)\n\n"
    + "(.*?)\n\n".join(f"{heading}\n" for heading in words.SECTIONS[1:])
    + "(.*)"
)
_MARKS = {box: mark for mark, (box, _) in words.MARKS.items()}


def read_request(user_messages: Sequence[str]) -> View:
    """The View that a request shows, under any options. Raises ValueError if it is not ours."""
    turn, coin = "", None
    for text in user_messages:
        if turn and text.startswith(f"{words.LOG_CONTINUED}\n"):
            earlier_log, news = _need(_TURN_MESSAGE, turn)[1], text.partition("\n")[2]
            turn = f"{words.SECTIONS[0]}\n{earlier_log}\n\n{news}"
        coin = text if text.startswith(words.COIN_HEADING) else None
        turn = turn or text
    return read_view(turn, coin)


def read_view(turn_message: str, coin_message: str | None = None) -> View:
    """The View that a turn message shows, with the offer of any coin that followed it."""
    log_text, where, through, drawing, listing = _need(_TURN_MESSAGE, turn_message).groups()
    top, *entries = log_text.split("\n\n")
    log_is_whole = not top.endswith(words.NOT_SHOWN)
    if log_is_whole:
        opening = _sight(top)
    else:
        opening = _sight(entries.pop(0)) if entries else _present_sight(where, through)
    oil, heart = _number(r"Oil ([\d.]+)", where), _one(words.HEARTS, _need("Heart: (.*)", where)[1])
    drawn = _chart(drawing, heart)
    companion = re.search(f"Companion: ({'|'.join(Temper)}) (.*?){words.DOT}", where)
    way_in = re.search(f"- {_DIRECTION}: .*{words.WAY_IN}", through)
    listed = takewhile(bool, listing.split("\n"))
    view = View(
        difficulty=replace(
            difficulty_named(_need(r", at (\w+)", top)[1]),
            turns=_number(r"Turn \d+ / (\d+)", where),
            map_kept=drawn is not None,
        ),
        opening=opening,
        log=_log(entries, oil),
        turn=_number(r"Turn (\d+)", where),
        oil=oil,
        fortune=_number(r"Fortune (\d+)", where),
        flasks=_number(r"Flasks (\d+)", where),
        companion=companion and Companion(_one(words.KINDS, companion[2]), Temper(companion[1])),
        heart=heart,
        confused=_number(r"Confused: (\d+)", where),
        way_in=way_in and Direction(way_in[1]),
        chart=drawn,
        actions=tuple(_action(line.partition(". ")[2]) for line in listed),
        log_is_whole=log_is_whole,
    )
    return view._replace(offer=_offer(coin_message, view)) if coin_message else view


def _log(entries: list[str], oil: int) -> tuple[Entry, ...]:
    """An entry gives only the oil's changes, so its amount is worked back from the present."""
    log = []
    for text in reversed(entries):
        log.append(entry := _entry(text, oil))
        oil -= entry.result.oil + entry.upkeep + entry.goblin_oil
    return tuple(reversed(log))


@lru_cache(maxsize=8192)
def _entry(text: str, oil_after: int) -> Entry:
    roll, save = _roll(text, ""), _roll(text, "Pit save: ")
    action = _action(_need(r"Turn \d+: (.*)", text)[1])._replace(dc=roll and roll.dc)
    oil, upkeep, goblin_oil = (_number(rf"([+−][\d.]+) {cause}", text) for cause in OIL_CAUSES)
    told = _line("Result", text) or words.EVENTS[PLAIN_RESULTS[action.verb]]
    landing = re.search(r"^Landing: row (\d+), column (\d+)", text, re.MULTILINE)
    return Entry(
        turn=_number(r"Turn (\d+)", text),
        action=action,
        roll=roll,
        result=_result(told, roll and roll.final, action.verb)._replace(oil=oil),
        save=save,
        events=_all(words.EVENTS, _line("Then", text)),
        upkeep=upkeep,
        goblin_oil=goblin_oil,
        oil=oil_after,
        landing=landing and (int(landing[1]) - 1) * SIDE + int(landing[2]) - 1,
        sight=_sight(text),
        ending=None,
    )


def _offer(text: str, view: View) -> Offer:
    name, saving = _need(f'"(.*)"({SAVING})?:', text).groups()
    action = next(listed for listed in view.actions if words.action_name(listed) == name)
    roll = _roll(text, "")
    assert roll
    stands, heads, tails = (
        _result(told, _one(words.BANDS, told), None if saving else action.verb)
        for told in (_line(face, text) for face in FACES)
    )
    fortune = _number(r"(\d+) Fortune point", text) or view.fortune  # A wording may not say.
    return Offer(
        action=action,
        roll=roll,
        fatal=bool(saving),
        stands=stands,
        heads=heads,
        tails=tails,
        fortune=fortune,
    )


def _roll(text: str, label: str) -> Roll | None:
    pattern = rf"(?m)^{label}d20 (\d+)(.*) = (\S+) vs DC (\d+)  →  {_BAND}.*(?:\nCoin: (.*))?"
    if not (match := re.search(pattern, text)):
        return None
    die, terms, total, dc, band, coin = match.groups()
    return Roll(
        die=int(die),
        stat=next((stat for stat in Stat if stat.title() in terms), None),
        lamp=next((lamp for lamp in Lamp if lamp in terms), Lamp.BRIGHT),
        goblin=_number(r"goblin (\S+)", terms),
        total=_number("(.*)", total),
        dc=int(dc),
        band=_one(words.BANDS, band),
        coin=_one(words.COINS, coin) if coin else None,
    )


def _result(told: str, band: Band | None, verb: Verb | None) -> Result:
    usual_turns = RULES[verb].turns[0] if verb in RULES else 0
    return Result(
        band=band,
        events=_all(words.EVENTS, told),
        oil=_number(r"([+−][\d.]+) oil", told),
        turns=_number(r"takes (\d+) turn", told) or usual_turns,
        confused=_number(r"Confused for (\d+)", told),
    )


def _sight(text: str) -> Sight:
    room, came = _line("Room", text), _line("Came through", text)
    tells = None if came == words.CONFUSED else _all(words.TELLS, came)
    growl = re.search(rf"the thing is (\d) rooms? away(?:, through the {_DIRECTION})?", text)
    doorways = re.findall(rf"{_DIRECTION}(?: \((.*?)\))?", _line("Doorways", text))
    stench = Tell.STENCH in (tells or ())
    return Sight(
        region=_one(words.REGIONS, room),
        mark=next(iter(_all(words.FIXTURES, room)), Mark.CHARTED),
        creature=next(iter(_all(words.KINDS, room)), None),
        hostile="hostile" in room,
        heart_lies_here=words.HEART_LIES_HERE in room,
        tells=tells,
        growl=growl and Growl(int(growl[1]), Direction(growl[2]) if growl[2] else None),
        doorways=tuple(
            Doorway(Direction(way), _all(words.TELLS, seen), words.UNBOUGHT in seen)
            if seen
            else Doorway(Direction(way), None, stench)
            for way, seen in doorways
        ),
    )


def _present_sight(where: str, through: str) -> Sight:
    """The room as the turn message's own sections tell it, for a run that shows no log."""
    room, came = where.partition("\n")[0], through.partition("\n")[0]
    doorways = (
        way if words.UNLOOKED in known or words.CANNOT_TELL in known else f"{way} ({known})"
        for way, known in re.findall(
            f"(?m)^- {_DIRECTION}: (.*)", through.replace(words.NOTHING_NEW, "")
        )
    )
    return _sight(f"Room: {room}\nCame through: {came}\nDoorways: {', '.join(doorways)}\n{through}")


def _chart(text: str, heart: Heart) -> Chart | None:
    if not text.startswith("```"):
        return None
    rows = [row[len(chart.MARGINS[0]) :].ljust(4 * SIDE) for row in text.split("\n")[2:]]
    canvas = [
        cell
        for row in rows[: len(chart.MARGINS)]
        for start in range(0, 4 * SIDE, 4)
        for cell in (row[start : start + 3], row[start + 3])
    ]
    boxes = {room: canvas[chart.CELLS[room]] for room in ROOMS}
    marks = {room: _MARKS[box] for room, box in boxes.items() if box in _MARKS}
    unentered = {Mark.UNENTERED, Mark.PLINTH} if heart is Heart.ON_PLINTH else {Mark.UNENTERED}
    doorways = {
        room: tuple(
            direction
            for direction in GRID[room]
            if canvas[chart.CELLS[room] + chart.DOORWAYS[direction][0]].strip()
        )
        for room, mark in marks.items()
        if boxes[room].startswith("[") and mark not in unentered
    }
    return Chart(marks, doorways)


@cache
def _action(line: str) -> Action:
    name = line.partition(" (")[0]
    dc = _number(r"DC (\d+)", line) or None
    # None comes first, so a name with no direction or creature in it is given neither.
    for verb, direction, creature in product(Verb, (None, *Direction), (None, *Kind)):
        if words.action_name(Action(verb, direction, creature)) == name:
            return Action(verb, direction, creature, dc)
    raise ValueError(f"{line!r} is not an action of the labyrinth.")


def _need(pattern: str, text: str) -> re.Match[str]:
    if match := re.search(pattern, text):
        return match
    raise ValueError("This is not a message of the labyrinth.")


def _line(label: str, text: str) -> str:
    match = re.search(f"^{label}: (.*)", text, re.MULTILINE)
    return match[1] if match else ""


def _number(pattern: str, text: str) -> int:
    """The number that the pattern captures, in tenths if it has a point. 0 if there is none."""
    match = re.search(pattern, text)
    return int(match[1].replace("−", "-").replace(".", "")) if match else 0


def _all(vocabulary: Mapping[T, str], text: str) -> tuple[T, ...]:
    """The terms whose words are in the text, in its order."""
    terms = {phrase: term for term, phrase in vocabulary.items()}
    longest_first = sorted(terms, key=len, reverse=True)
    return tuple(
        terms[found] for found in re.findall("|".join(map(re.escape, longest_first)), text)
    )


def _one(vocabulary: Mapping[T, str], text: str) -> T:
    return _all(vocabulary, text)[0]
