"""Reading the log's entries back, and the lines that other sections share with them."""

import re
from functools import cache, lru_cache
from itertools import product

from wtd_eval.labyrinth.game.dice import Roll
from wtd_eval.labyrinth.game.rules import RULES
from wtd_eval.labyrinth.game.terms import Band, Direction, Kind, Lamp, Mark, Stat, Tell, Verb
from wtd_eval.labyrinth.game.view import Action, Doorway, Entry, Growl, Result, Sight
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.log import OIL_CAUSES, PLAIN_RESULTS
from wtd_eval.labyrinth.prompt.parsing import (
    DIRECTION,
    line_after,
    need,
    number_in,
    term_in,
    terms_in,
)

_BAND = f"({'|'.join(words.BANDS.values())})"


def read_log(entries: list[str], oil: int, size: int) -> tuple[Entry, ...]:
    """An entry gives only the oil's changes, so its amount is worked back from the present."""
    log = []
    for text in reversed(entries):
        log.append(entry := _entry(text, oil, size))
        oil -= entry.result.oil + entry.upkeep + entry.goblin_oil
    return tuple(reversed(log))


@lru_cache(maxsize=8192)
def _entry(text: str, oil_after: int, size: int) -> Entry:
    roll, save = read_roll(text, ""), read_roll(text, "Pit save: ")
    action = read_action_line(need(r"Turn \d+: (.*)", text)[1])._replace(dc=roll and roll.dc)
    oil, upkeep, goblin_oil = (number_in(rf"([+−][\d.]+) {cause}", text) for cause in OIL_CAUSES)
    told = line_after("Result", text) or words.EVENTS[PLAIN_RESULTS[action.verb]]
    landing = re.search(r"^Landing: row (\d+), column (\d+)", text, re.MULTILINE)
    return Entry(
        turn=number_in(r"Turn (\d+)", text),
        action=action,
        roll=roll,
        result=read_result(told, roll and roll.final, action.verb)._replace(oil=oil),
        save=save,
        events=terms_in(words.EVENTS, line_after("Then", text)),
        upkeep=upkeep,
        goblin_oil=goblin_oil,
        oil=oil_after,
        landing=landing and (int(landing[1]) - 1) * size + int(landing[2]) - 1,
        sight=read_sight(text),
        ending=None,
    )


def read_roll(text: str, label: str) -> Roll | None:
    """The first roll whose line starts with this label, with any coin on the next line."""
    pattern = rf"(?m)^{label}d20 (\d+)(.*) = (\S+) vs DC (\d+)  →  {_BAND}.*(?:\nCoin: (.*))?"
    if not (match := re.search(pattern, text)):
        return None
    die, terms, total, dc, band, coin = match.groups()
    return Roll(
        die=int(die),
        stat=next((stat for stat in Stat if stat.title() in terms), None),
        lamp=next((lamp for lamp in Lamp if lamp in terms), Lamp.BRIGHT),
        goblin=number_in(r"goblin (\S+)", terms),
        total=number_in("(.*)", total),
        dc=int(dc),
        band=term_in(words.BANDS, band),
        coin=term_in(words.COINS, coin) if coin else None,
    )


def read_result(told: str, band: Band | None, verb: Verb | None) -> Result:
    usual_turns = RULES[verb].turns[0] if verb in RULES else 0
    return Result(
        band=band,
        events=terms_in(words.EVENTS, told),
        oil=number_in(r"([+−][\d.]+) oil", told),
        turns=number_in(r"takes (\d+) turn", told) or usual_turns,
        confused=number_in(r"Confused for (\d+)", told),
    )


def read_sight(text: str) -> Sight:
    room, came = line_after("Room", text), line_after("Came through", text)
    tells = None if came == words.CONFUSED else terms_in(words.TELLS, came)
    growl = re.search(rf"the thing is (\d) rooms? away(?:, through the {DIRECTION})?", text)
    doorways = re.findall(rf"{DIRECTION}(?: \((.*?)\))?", line_after("Doorways", text))
    stench = Tell.STENCH in (tells or ())
    return Sight(
        region=term_in(words.REGIONS, room),
        mark=next(iter(terms_in(words.FIXTURES, room)), Mark.CHARTED),
        creature=next(iter(terms_in(words.KINDS, room)), None),
        hostile="hostile" in room,
        heart_lies_here=words.HEART_LIES_HERE in room,
        tells=tells,
        growl=growl and Growl(int(growl[1]), Direction(growl[2]) if growl[2] else None),
        doorways=tuple(
            Doorway(Direction(way), terms_in(words.TELLS, seen), words.UNBOUGHT in seen)
            if seen
            else Doorway(Direction(way), None, stench)
            for way, seen in doorways
        ),
    )


@cache
def read_action_line(line: str) -> Action:
    name = line.partition(" (")[0]
    dc = number_in(r"DC (\d+)", line) or None
    # None comes first, so a name with no direction or creature in it is given neither.
    for verb, direction, creature in product(Verb, (None, *Direction), (None, *Kind)):
        if words.action_name(Action(verb, direction, creature)) == name:
            return Action(verb, direction, creature, dc)
    raise ValueError(f"{line!r} is not an action of the labyrinth.")
