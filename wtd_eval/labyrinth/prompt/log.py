"""THE LOG SO FAR. An entry, once written, never changes, so a provider's prompt cache holds."""

from collections.abc import Sequence
from functools import cache, lru_cache

from wtd_eval.core.messages import Line, Section
from wtd_eval.labyrinth.game.dice import Roll
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.game.terms import Event, Verb
from wtd_eval.labyrinth.game.view import Doorway, Entry, Sight, View
from wtd_eval.labyrinth.prompt import journal, lines
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.world_line import world_lines

# Where the heading has said it all, an entry has no Result line.
PLAIN_RESULTS = {Verb.MOVE: Event.MOVED, Verb.FOCUS: Event.LOOKED, Verb.REST: Event.RESTED}
OIL_CAUSES = ("for the roll", "for the skittish companion", "found by the goblin")


def log_sections(view: View) -> list[Section]:
    """The opening, and then an entry for each action."""
    heading = f"Before turn 1: the way in, at {view.difficulty.name.title()}"
    told = Line("journal", journal.opening(view.opening))
    opening = Section(heading, (*world_lines(view.difficulty), told, *sight_lines(view.opening)))
    return [opening, *[entry_section(entry, view.difficulty) for entry in view.log]]


def log_parts(log: Sequence[Section], heading: str = words.SECTIONS[0]) -> list[str]:
    """The log as it begins a turn message, in pieces that join with nothing between them."""
    first, *rest = map(_part, log)
    return [f"{heading}\n{first}", *rest]


def last_entries(log: Sequence[Section], count: int, difficulty: Difficulty) -> list[Section]:
    """The end of the log, under a line that says what is left out."""
    if count >= len(log):
        return list(log)
    what = "Earlier entries" if count else "The entries"
    notice = f"{what} of this run, at {difficulty.name.title()}, {words.NOT_SHOWN}"
    return [
        Section("", (Line("withheld", notice), *world_lines(difficulty))),
        *log[len(log) - count :],
    ]


@lru_cache(maxsize=8192)
def _part(entry: Section) -> str:
    return f"{entry.text}\n\n"


def entry_section(entry: Entry, difficulty: Difficulty) -> Section:
    verb, told = entry.action.verb, []
    if entry.roll:
        told += _roll("", entry.roll, difficulty)
    if entry.result.events != (PLAIN_RESULTS.get(verb),):
        told.append(_fact(f"Result: {', '.join(lines.result_phrases(verb, entry.result))}."))
    if entry.landing is not None:
        row, column = divmod(entry.landing, difficulty.size)
        told.append(_fact(f"Landing: row {row + 1}, column {column + 1} of the map."))
    changes = [entry.result.oil, entry.upkeep, entry.goblin_oil]
    if entry.save:
        # The step's oil was paid before the save, and may have dimmed the lamp for it.
        told += _oil([entry.result.oil, 0, 0], entry.oil - entry.upkeep - entry.goblin_oil)
        changes[0] = 0
        told += _roll("Pit save: ", entry.save, difficulty)
    if entry.events:
        told.append(_fact(f"Then: {', '.join(words.EVENTS[event] for event in entry.events)}."))
    told += _oil(changes, entry.oil)
    told.append(Line("journal", journal.entry(entry, hunted=bool(difficulty.tier))))
    if entry.sight:
        told += sight_lines(entry.sight)
    if ending := entry.ending:
        told.append(Line("ending", f"The run ends: {words.ENDINGS[ending]}. A {ending.outcome}."))
    return Section(f"Turn {entry.turn}: {words.action_name(entry.action)}", tuple(told))


def _fact(text: str) -> Line:
    return Line("fact", text)


def _oil(changes: list[int], left: int) -> list[Line]:
    caused = zip(changes, OIL_CAUSES, strict=True)
    told = [f"{words.oil_change(change)} {cause}" for change, cause in caused if change]
    return [_fact(f"Oil: {', '.join(told)}  →  {words.oil_amount(left)}")] if told else []


def _roll(label: str, roll: Roll, difficulty: Difficulty) -> list[Line]:
    coin = [_fact(f"Coin: {words.COINS[roll.coin]}")] if roll.coin else []
    return [Line("roll", label + lines.roll_line(roll, difficulty)), *coin]


@lru_cache(maxsize=8192)
def sight_lines(sight: Sight) -> tuple[Line, ...]:
    return (
        _fact(f"Room: {lines.room_line(sight)}"),
        _fact(f"Came through: {lines.tells_line(sight.tells)}"),
        *([_fact(lines.growl_line(sight.growl))] if sight.growl else []),
        _fact(f"Doorways: {', '.join(map(_doorway, sight.doorways))}"),
    )


@cache
def _doorway(doorway: Doorway) -> str:
    if doorway.through is None:
        return doorway.direction.value
    return f"{doorway.direction} ({'; '.join(lines.known(doorway))})"
