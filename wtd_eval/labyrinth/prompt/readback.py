"""From the messages back to the View that they were written from.

The `wtd/` players see a run only through this, which proves that the text is enough to play from.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from wtd_eval.labyrinth.game.rules import Difficulty, Span, difficulty_named
from wtd_eval.labyrinth.game.terms import Direction, Temper
from wtd_eval.labyrinth.game.view import Companion, Offer, Sight, View
from wtd_eval.labyrinth.game.worlds import world
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.chart import read_chart
from wtd_eval.labyrinth.prompt.messages import FACES, SAVING
from wtd_eval.labyrinth.prompt.parsing import DIRECTION, line_after, need, number_in, term_in
from wtd_eval.labyrinth.prompt.readback_log import (
    read_action_line,
    read_log,
    read_result,
    read_roll,
    read_sight,
)

# Whatever precedes the log, such as a system message that was folded in, is passed over.
TURN_MESSAGE = (
    f"(?s){words.SECTIONS[0]}\n((?:Before turn 1|\\w+ entries of this run).*?)\n\n"
    + "(.*?)\n\n".join(f"{heading}\n" for heading in words.SECTIONS[1:])
    + "(.*)"
)


def read_request(user_messages: Sequence[str]) -> View:
    """The View that a request shows, under any options. Raises ValueError if it is not ours."""
    turn, coin = "", None
    for text in user_messages:
        if turn and text.startswith(f"{words.LOG_CONTINUED}\n"):
            earlier_log, news = need(TURN_MESSAGE, turn)[1], text.partition("\n")[2]
            turn = f"{words.SECTIONS[0]}\n{earlier_log}\n\n{news}"
        coin = text if text.startswith(words.COIN_HEADING) else None
        turn = turn or text
    return read_view(turn, coin)


def read_view(turn_message: str, coin_message: str | None = None) -> View:
    """The View that a turn message shows, with the offer of any coin that followed it."""
    log_text, where, through, drawing, listing = need(TURN_MESSAGE, turn_message).groups()
    top, *entries = log_text.split("\n\n")
    log_is_whole = words.NOT_SHOWN not in top
    if log_is_whole:
        opening = read_sight(top)
    else:
        opening = read_sight(entries.pop(0)) if entries else present_sight(where, through)
    oil = number_in(r"Oil ([\d.]+)", where)
    heart = term_in(words.HEARTS, need("Heart: (.*)", where)[1])
    drawn = read_chart(drawing, heart)
    companion = re.search(f"Companion: ({'|'.join(Temper)}) (.*?){words.DOT}", where)
    way_in = re.search(f"- {DIRECTION}: .*{words.WAY_IN}", through)
    listed = takewhile(bool, listing.split("\n"))
    difficulty = _world(top, difficulty_named(need(r", at (\w+)", top)[1]))
    turns = number_in(r"Turn \d+ / (\d+)", where)
    view = View(
        difficulty=replace(difficulty, turns=turns, map_kept=drawn is not None),
        opening=opening,
        log=read_log(entries, oil, difficulty.size),
        turn=number_in(r"Turn (\d+)", where),
        oil=oil,
        fortune=number_in(r"Fortune (\d+)", where),
        flasks=number_in(r"Flasks (\d+)", where),
        companion=companion and Companion(term_in(words.KINDS, companion[2]), Temper(companion[1])),
        heart=heart,
        confused=number_in(r"Confused: (\d+)", where),
        way_in=way_in and Direction(way_in[1]),
        chart=drawn,
        actions=tuple(read_action_line(line.partition(". ")[2]) for line in listed),
        log_is_whole=log_is_whole,
    )
    return view._replace(offer=_offer(coin_message, view)) if coin_message else view


def _world(text: str, base: Difficulty) -> Difficulty:
    """The world that a text describes, apart from its turns and its map."""
    if not (line := line_after("World", text)):
        return base
    shape: dict[str, object] = {}
    if size := number_in(r"(\d+) by", line):
        shape = {name: _span(noun, line) for name, noun in words.CONTENTS.items()}
        shape |= {"size": size, "heart_distance": _span("room", line)}
    fortune, tier = number_in(r"(\d+) Fortune", line), number_in(r"tier (\d)", line)
    return world(base, fortune=fortune, tier=tier, **shape)


def _span(noun: str, line: str) -> Span:
    found = re.search(rf"(\d+)(?: to (\d+))? {noun}", line)
    return (int(found[1]), int(found[2] or found[1])) if found else (0, 0)


def _offer(text: str, view: View) -> Offer:
    name, saving = need(f'"(.*)"({SAVING})?:', text).groups()
    action = next(listed for listed in view.actions if words.action_name(listed) == name)
    roll = read_roll(text, "")
    assert roll
    stands, heads, tails = (
        read_result(told, term_in(words.BANDS, told), None if saving else action.verb)
        for told in (line_after(face, text) for face in FACES)
    )
    fortune = number_in(r"(\d+) Fortune point", text) or view.fortune  # A wording may not say.
    return Offer(action, roll, bool(saving), stands, heads, tails, fortune)


def present_sight(where: str, through: str) -> Sight:
    """The room as the turn message's own sections tell it, for a run that shows no log."""
    room, came = where.partition("\n")[0], through.partition("\n")[0]
    states = re.findall(f"(?m)^- {DIRECTION}: (.*)", through.replace(words.NOTHING_NEW, ""))
    doorways = (
        way if words.UNLOOKED in known or words.CANNOT_TELL in known else f"{way} ({known})"
        for way, known in states
    )
    return read_sight(
        f"Room: {room}\nCame through: {came}\nDoorways: {', '.join(doorways)}\n{through}"
    )
