"""THE LOG SO FAR. An entry, once written, never changes, so a provider's prompt cache holds."""

from functools import cache, lru_cache

from wtd_eval.labyrinth.game.dice import Roll
from wtd_eval.labyrinth.game.rules import SIDE, Difficulty
from wtd_eval.labyrinth.game.terms import Event, Verb
from wtd_eval.labyrinth.game.view import Doorway, Entry, Sight, View
from wtd_eval.labyrinth.prompt import journal, lines
from wtd_eval.labyrinth.prompt import vocabulary as words

# Where the heading has said it all, an entry has no Result line.
PLAIN_RESULTS = {Verb.MOVE: Event.MOVED, Verb.FOCUS: Event.LOOKED, Verb.REST: Event.RESTED}
OIL_CAUSES = ("for the roll", "for the skittish companion", "found by the goblin")


def log_entries(view: View) -> list[str]:
    """The opening, and then an entry for each action."""
    difficulty = view.difficulty
    return [_opening(view.opening, difficulty), *[_entry(entry, difficulty) for entry in view.log]]


@lru_cache(maxsize=1024)
def _opening(sight: Sight, difficulty: Difficulty) -> str:
    heading = f"Before turn 1: the way in, at {difficulty.name.title()}"
    return "\n".join([heading, journal.opening(sight), *_sight(sight)])


@lru_cache(maxsize=8192)
def _entry(entry: Entry, difficulty: Difficulty) -> str:
    verb = entry.action.verb
    told = [f"Turn {entry.turn}: {words.action_name(entry.action)}"]
    if entry.roll:
        told += _roll("", entry.roll, difficulty)
    if entry.result.events != (PLAIN_RESULTS.get(verb),):
        told.append(f"Result: {', '.join(lines.result_phrases(verb, entry.result))}.")
    if entry.landing is not None:
        row, column = divmod(entry.landing, SIDE)
        told.append(f"Landing: row {row + 1}, column {column + 1} of the map.")
    if entry.save:
        told += _roll("Pit save: ", entry.save, difficulty)
    if entry.events:
        told.append(f"Then: {', '.join(words.EVENTS[event] for event in entry.events)}.")
    changes = zip((entry.result.oil, entry.upkeep, entry.goblin_oil), OIL_CAUSES, strict=True)
    if oil := [f"{words.oil_change(change)} {cause}" for change, cause in changes if change]:
        told.append(f"Oil: {', '.join(oil)}  →  {words.oil_amount(entry.oil)}")
    told.append(journal.entry(entry))
    if entry.sight:
        told += _sight(entry.sight)
    if entry.ending:
        told.append(f"The run ends: {words.ENDINGS[entry.ending]}. A {entry.ending.outcome}.")
    return "\n".join(told)


def _roll(label: str, roll: Roll, difficulty: Difficulty) -> list[str]:
    coin = [f"Coin: {words.COINS[roll.coin]}"] if roll.coin else []
    return [label + lines.roll_line(roll, difficulty), *coin]


def _sight(sight: Sight) -> list[str]:
    return [
        f"Room: {lines.room_line(sight)}",
        f"Came through: {lines.tells_line(sight.tells)}",
        *([lines.growl_line(sight.growl)] if sight.growl else []),
        f"Doorways: {', '.join(map(_doorway, sight.doorways))}",
    ]


@cache
def _doorway(doorway: Doorway) -> str:
    if doorway.through is None:
        return doorway.direction.value
    return f"{doorway.direction} ({'; '.join(lines.known(doorway))})"
