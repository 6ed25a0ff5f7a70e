"""From the messages back to the View that they were written from.

The `wtd/` players see a run only through this, which proves that the text is enough to play from.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product, takewhile
from typing import TypeVar

from wtd_eval.labyrinth.game.dice import Roll
from wtd_eval.labyrinth.game.labyrinth import GRID, ROOMS
from wtd_eval.labyrinth.game.rules import FULL_LAMP, RULES, SIDE, difficulty_named
from wtd_eval.labyrinth.game.terms import (
    Band,
    Direction,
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
_MARKS = {box: mark for mark, (box, _) in words.MARKS.items()}


def read_view(turn_message: str, coin_message: str | None = None) -> View:
    """Raises ValueError if these are not the labyrinth's messages."""
    sections = _need(
        "(?s)" + "(.*?)\n\n".join(f"{s}\n" for s in words.SECTIONS) + "(.*)", turn_message
    )
    log_text, where, through, drawing, listing = sections.groups()
    opening, *entries = log_text.split("\n\n")
    log: list[Entry] = []
    for text in entries:
        log.append(_entry(text, log[-1].oil if log else FULL_LAMP))
    companion = re.search(f"Companion: ({'|'.join(Temper)}) (.*?){words.DOT}", where)
    way_in = re.search(f"- {_DIRECTION}: .*{words.WAY_IN}", through)
    listed = takewhile(bool, listing.split("\n"))
    view = View(
        difficulty=difficulty_named(_need(r", at (\w+)", opening)[1]),
        opening=_sight(opening),
        log=tuple(log),
        turn=_number(r"Turn (\d+)", where),
        oil=_number(r"Oil ([\d.]+)", where),
        fortune=_number(r"Fortune (\d+)", where),
        flasks=_number(r"Flasks (\d+)", where),
        companion=companion and Companion(_one(words.KINDS, companion[2]), Temper(companion[1])),
        heart=_one(words.HEARTS, _need("Heart: (.*)", where)[1]),
        confused=_number(r"Confused: (\d+)", where),
        way_in=way_in and Direction(way_in[1]),
        chart=_chart(drawing),
        actions=tuple(_action(line.partition(". ")[2]) for line in listed),
    )
    return view._replace(offer=_offer(coin_message, view)) if coin_message else view


@lru_cache(maxsize=8192)
def _entry(text: str, oil_before: int) -> Entry:
    roll, save = _roll(text, ""), _roll(text, "Pit save: ")
    action = _action(_need(r"Turn \d+: (.*)", text)[1])._replace(dc=roll and roll.dc)
    oil_line = _line("Oil", text)
    oil, upkeep, goblin_oil = (_number(rf"([+−][\d.]+) {cause}", oil_line) for cause in OIL_CAUSES)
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
        oil=oil_before + oil + upkeep + goblin_oil,
        landing=landing and (int(landing[1]) - 1) * SIDE + int(landing[2]) - 1,
        sight=_sight(text),
        ending=None,
        journal=0,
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
    return Offer(action, roll, bool(saving), stands, heads, tails, fortune)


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


def _chart(text: str) -> Chart | None:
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
    doorways = {
        room: tuple(
            direction
            for direction in GRID[room]
            if canvas[chart.CELLS[room] + chart.DOORWAYS[direction][0]].strip()
        )
        for room, mark in marks.items()
        if boxes[room].startswith("[") and mark is not Mark.UNENTERED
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
