"""THE LOG SO FAR. An entry, once written, never changes, so a provider's prompt cache holds."""

from collections.abc import Sequence
from functools import cache, lru_cache

from wtd_eval.core.messages import Line, Section
from wtd_eval.labyrinth.game.dice import Roll
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.game.terms import Event, Verb
from wtd_eval.labyrinth.game.view import Doorway, Entry, Result, Sight, View
from wtd_eval.labyrinth.game.worlds import is_other_world, is_reshaped
from wtd_eval.labyrinth.prompt import journal, lines
from wtd_eval.labyrinth.prompt import vocabulary as words

# Where the heading has said it all, an entry has no Result line.
PLAIN_RESULTS = {Verb.MOVE: Event.MOVED, Verb.FOCUS: Event.LOOKED, Verb.REST: Event.RESTED}
OIL_CAUSES = ("for the roll", "for the skittish companion", "found by the goblin")


def log_sections(view: View) -> list[Section]:
    """The opening, and then an entry for each action."""
    heading = f"Before turn 1: the way in, at {view.difficulty.name.title()}"
    told = Line("journal", journal.opening(view.opening))
    opening = Section(heading, (*_world(view.difficulty), told, *sight_lines(view.opening)))
    return [opening, *[entry_section(entry, view.difficulty) for entry in view.log]]


def log_parts(log: Sequence[Section]) -> list[str]:
    """The log as it begins a turn message, in pieces that join with nothing between them."""
    return headed(words.SECTIONS[0], [log_part(entry) for entry in log])


def log_part(entry: Section) -> str:
    return f"{entry.text}\n\n"


def headed(heading: str, parts: Sequence[str]) -> list[str]:
    return [f"{heading}\n{parts[0]}", *parts[1:]]


def left_out(shown: int, difficulty: Difficulty) -> Section:
    """What stands in place of the log's start, where only its last entries are shown."""
    what = "Earlier entries" if shown else "The entries"
    notice = f"{what} of this run, at {difficulty.name.title()}, {words.NOT_SHOWN}"
    return Section("", (Line("withheld", notice), *_world(difficulty)))


def _world(difficulty: Difficulty) -> tuple[Line, ...]:
    """What another world has. The log says so as well as the rules, which a wording may replace."""
    if not is_other_world(difficulty):
        return ()
    facts = [f"the Heart {words.some(difficulty.heart_distance, 'room')} from the entrance"]
    if is_reshaped(difficulty):
        grid = f"a {difficulty.size} by {difficulty.size} grid"
        facts = [grid, *facts, *words.contents(difficulty)]
    if difficulty.fortune:
        facts.append(words.counted(difficulty.fortune, "Fortune point"))
    if difficulty.tier:
        facts.append(f"the thing, at tier {difficulty.tier}")
    return _fact(f"World: {words.DOT.join(facts)}")


def entry_section(entry: Entry, difficulty: Difficulty) -> Section:
    name, bonus = difficulty.name, difficulty.bonus
    told = _roll("", entry.roll, name, bonus) if entry.roll else ()
    if entry.result.events != (PLAIN_RESULTS.get(entry.action.verb),):
        told += _result(entry.action.verb, entry.result)
    if entry.landing is not None:
        row, column = divmod(entry.landing, difficulty.size)
        told += _fact(f"Landing: row {row + 1}, column {column + 1} of the map.")
    paid = entry.result.oil
    if entry.save:
        # The step's oil was paid before the save, and may have dimmed the lamp for it.
        told += _oil((paid, 0, 0), entry.oil - entry.upkeep - entry.goblin_oil)
        told += _roll("Pit save: ", entry.save, name, bonus)
        paid = 0
    if entry.events:
        told += _fact(f"Then: {', '.join(words.EVENTS[event] for event in entry.events)}.")
    told += _oil((paid, entry.upkeep, entry.goblin_oil), entry.oil)
    told += (Line("journal", journal.entry(entry, hunted=bool(difficulty.tier))),)
    if entry.sight:
        told += sight_lines(entry.sight)
    if entry.ending:
        told += (Line("ending", lines.ending_line(entry.ending)),)
    return Section(f"Turn {entry.turn}: {words.action_name(entry.action)}", told)


def _fact(text: str) -> tuple[Line, ...]:
    return (Line("fact", text),)


@cache
def _result(verb: Verb, result: Result) -> tuple[Line, ...]:
    return _fact(f"Result: {', '.join(lines.result_phrases(verb, result))}.")


@lru_cache(maxsize=8192)
def _oil(changes: tuple[int, int, int], left: int) -> tuple[Line, ...]:
    caused = zip(changes, OIL_CAUSES, strict=True)
    told = [f"{words.oil_change(change)} {cause}" for change, cause in caused if change]
    return _fact(f"Oil: {', '.join(told)}  →  {words.oil_amount(left)}") if told else ()


@lru_cache(maxsize=8192)
def _roll(label: str, roll: Roll, difficulty: str, bonus: int) -> tuple[Line, ...]:
    coin = _fact(f"Coin: {words.COINS[roll.coin]}") if roll.coin else ()
    return (Line("roll", label + lines.roll_line(roll, difficulty, bonus)), *coin)


@lru_cache(maxsize=8192)
def sight_lines(sight: Sight) -> tuple[Line, ...]:
    return (
        *_fact(f"Room: {lines.room_line(sight)}"),
        *_fact(f"Came through: {lines.tells_line(sight.tells)}"),
        *(_fact(lines.growl_line(sight.growl)) if sight.growl else ()),
        *_fact(f"Doorways: {', '.join(map(_doorway, sight.doorways))}"),
    )


@cache
def _doorway(doorway: Doorway) -> str:
    if doorway.through is None:
        return doorway.direction.value
    return f"{doorway.direction} ({'; '.join(lines.known(doorway))})"
