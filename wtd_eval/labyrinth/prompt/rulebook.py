"""Our account of the rules. Its numbers come from the table that the engine plays by."""

from functools import cache
from importlib.resources import files
from itertools import groupby, pairwise
from typing import NamedTuple

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.rules import DIFFICULTIES, RULES, TIERS, Difficulty, Tier
from wtd_eval.labyrinth.game.terms import Band, Stat, Verb
from wtd_eval.labyrinth.prompt import chart
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.vocabulary import counted, signed

_PACES = {1: "every turn", 2: "every 2nd turn", 3: "every 3rd turn"}
_FOCUS = {
    True: "Whichever way you aim it, it looks through all the room's doorways together.",
    False: "It looks only through the doorway that you aim it at.",
}
_NO_MAP = (
    "- You get no map {when}. The labyrinth is a {side} by {side} grid, and the log "
    "names the doorways of each room that you stand in."
)
_NO_WANDERING = " at other difficulties, but never at this one"
_MARKED = " The Heart's plinth is on it from the start, though the way there is not."


class Display(NamedTuple):
    """The options that change what a player is shown, and none of the rules."""

    history: int | None = None
    chat: bool = False
    heart_marked: bool = False


DEFAULT_DISPLAY = Display()


@cache
def rulebook(difficulty: Difficulty, display: Display = DEFAULT_DISPLAY) -> str:
    name, flask = difficulty.name.title(), RULES[Verb.USE].oil
    key = {mark.value: chart.key_line(mark) for mark in words.MARKS}
    map_rules = template("rulebook_map.txt") if difficulty.map_kept else _NO_MAP
    marked = _MARKED if display.heart_marked else ""
    usually_kept = DIFFICULTIES.get(difficulty.name, difficulty).map_kept
    when = "in this run" if usually_kept else "at this difficulty"
    bonus_note = f' The difficulty\'s is shown as "{name} {signed(difficulty.bonus)}".'
    return template("rulebook.txt").format(
        message=_message(difficulty, display),
        NAME=name.upper(),
        turns=difficulty.turns,
        length=counted(difficulty.turns, "turn"),
        fortune=counted(difficulty.fortune, "Fortune point"),
        bonus=signed(difficulty.bonus),
        bonus_note=bonus_note if difficulty.bonus else "",
        upkeep=words.oil_amount(difficulty.upkeep),
        portal_dc=difficulty.portal_dc,
        cover=rules.PORTAL_COVER,
        from_entrance=rules.LANDING_FROM_ENTRANCE,
        from_thing=rules.LANDING_FROM_THING,
        map_state="kept" if difficulty.map_kept else "withheld",
        map=map_rules.format(side=rules.SIDE, marked=marked, when=when, **key),
        habits=_habits(TIERS[difficulty.tier]),
        roused=_roused(difficulty),
        wandering="" if difficulty.wander_chance else _NO_WANDERING,
        focus=_FOCUS[difficulty.focus_answers_room],
        long_actions=_long_actions(),
        full_lamp=rules.FULL_LAMP // 10,
        lamp_states=_lamp_states(),
        poured=max(flask) // 10,
        spilt=min(flask) // 10,
        stats=_stats(),
        bands=_bands(),
        no_tells=words.NO_TELLS,
        stench_range=rules.STENCH_RANGE,
        heart_range=rules.HEART_RANGE,
        growl_range=rules.GROWL_RANGE,
        goblin_bonus=signed(rules.GOBLIN_SEARCH_BONUS),
        regions="; ".join(words.REGIONS.values()),
        **{
            str(term): phrase
            for term, phrase in (*words.TELLS.items(), *words.HAZARD_PHRASES.items())
        },
    )


def template(name: str) -> str:
    return files("wtd_eval.labyrinth.prompt").joinpath(name).read_text(encoding="utf-8").rstrip()


def _message(difficulty: Difficulty, display: Display) -> str:
    """What each turn's message holds."""
    log, caveat = "the log of the run so far, ", ""
    if display.chat:
        log, caveat = "what is new in the log of the run, ", " Earlier messages and replies stay."
    elif display.history == 0:
        log, caveat = "", " The run's log, which these rules speak of, is never shown to you."
    elif display.history:
        last = "entry" if display.history == 1 else f"{display.history} entries"
        log, caveat = f"the last {last} of the run's log, ", " Older entries are not shown."
    your_map = "your map, " if difficulty.map_kept else ""
    return (
        f"{log}your room and your status, the signs that reach you from nearby rooms, "
        f"{your_map}and a numbered list of all that you may do at that "
        f"moment. You choose one item from that list.{caveat}"
    )


def _habits(tier: Tier, former: Tier | None = None) -> str:
    """How the thing behaves, or what about that is new."""
    habits = {
        f"moves {_PACES[tier.pace]}": not former or tier.pace != former.pace,
        "shies away from any scent that it smells": tier.shies,
        "follows your scent instead of shying from it": former and former.shies,
        "picks up your scent at a greater distance": former and tier.smell > former.smell,
        "keeps in mind where it last had your scent": tier.memory
        and not (former and former.memory),
        "heads for the entrance while you carry the Heart, if it has no better lead": (
            tier.guards_entrance
        ),
    }
    *first, last = [habit for habit, holds in habits.items() if holds]
    return f"{', '.join(first)}, and {last}" if first else last


def _roused(difficulty: Difficulty) -> str:
    if difficulty.tier + 1 not in TIERS:
        return "It is already as fierce as it can be, and grows no worse when you take the Heart."
    habits = _habits(TIERS[difficulty.tier + 1], TIERS[difficulty.tier])
    return f"Once {difficulty.tier_delay} turns have passed since you took the Heart, it {habits}."


def short_name(verb: Verb) -> str:
    return words.ACTIONS[verb].partition(" {")[0].removesuffix(" the")


def _long_actions() -> str:
    return "\n".join(
        f"  {short_name(verb)}: {_turns_by_band(rule.turns)}."
        for verb, rule in RULES.items()
        if max(rule.turns) > 1
    )


def _turns_by_band(row: tuple[int, ...]) -> str:
    spans = [(turns, list(bands)) for turns, bands in groupby(Band, row.__getitem__)]
    if len(spans) == 1:
        return counted(row[0], "turn")
    told = []
    for turns, bands in spans:
        if len(bands) == 1:
            when = words.BANDS[bands[0]]
        elif bands[-1] is max(Band):
            when = f"{words.BANDS[bands[0]]} or better"
        else:
            when = f"{words.BANDS[bands[-1]]} or worse"
        told.append(f"{counted(turns, 'turn')} on a {when}")
    return ", ".join(told)


def _lamp_states() -> str:
    told, most = [], rules.FULL_LAMP // 10
    for lamp, floor in rules.LAMP_FLOORS.items():
        least = floor // 10
        amounts = f"{least} to {most}" if least < most else least
        told.append(f"{lamp} at {amounts} ({signed(rules.LAMP_MODIFIERS[lamp])})")
        most = least - 1
    return ", ".join(told)


def _stats() -> str:
    return "\n".join(
        f"  {stat.title() if stat else 'No stat'}: "
        f"{', '.join(short_name(verb) for verb, rule in RULES.items() if rule.stat is stat)}."
        for stat in (*Stat, None)
    )


def _bands() -> str:
    floors = rules.BAND_FLOORS
    margins = [
        f"{signed(floors[0] - 1)} or less",
        *(f"{signed(low)} to {signed(high - 1)}" for low, high in pairwise(floors)),
        f"{signed(floors[-1])} or more",
    ]
    return "\n".join(f"  {words.BANDS[band]}: {margins[band]}." for band in Band)
