"""Our account of the rules. Its numbers come from the table that the engine plays by."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.rules import COUNTS, RULES, TIERS, Difficulty, Tier
from wtd_eval.labyrinth.game.terms import Band, Stat, Verb
from wtd_eval.labyrinth.game.worlds import is_other_world, is_reshaped
from wtd_eval.labyrinth.prompt import chart
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.vocabulary import counted, signed

_TEMPLATES = Environment(
    loader=FunctionLoader(words.text_in), undefined=StrictUndefined, line_statement_prefix="%"
)
_PACES = {1: "every turn", 2: "every 2nd turn", 3: "every 3rd turn"}
_NEEDS = {
    Verb.USE: ["flasks"],
    Verb.ENTER: ["portals"],
    **{verb: ["creatures"] for verb in (Verb.SEND, Verb.FIGHT, Verb.TAME, Verb.SNEAK, Verb.FLEE)},
    Verb.SHOVE: ["blooms"],
    Verb.WAIT: ["blooms"],
    Verb.STUDY: ["snares"],
    Verb.DODGE: ["snares"],
    Verb.DISARM: ["blooms", "snares"],
}
"""These actions are listed only in a world that has one of these."""


class Display(NamedTuple):
    """The options that change what a player is shown, and none of the rules."""

    history: int | None = None
    chat: bool = False
    heart_marked: bool = False
    tools: bool = False


DEFAULT_DISPLAY = Display()


@lru_cache(maxsize=256)
def rulebook(difficulty: Difficulty, display: Display = DEFAULT_DISPLAY) -> str:
    actions = _actions(difficulty)
    floors = rules.BAND_FLOORS
    return _filled(
        "rulebook.txt",
        difficulty,
        display=display,
        message=_message(difficulty, display),
        habits=_habits,
        long_actions={
            name: _turns_by_band(rule.turns)
            for name, rule in actions.items()
            if max(rule.turns) > 1
        },
        lamp_states=_lamp_states(),
        actions_by_stat={
            stat: [name for name, rule in actions.items() if rule.stat is stat]
            for stat in (*Stat, None)
        },
        margins=[
            f"{signed(floors[0] - 1)} or less",
            *(f"{signed(low)} to {signed(high - 1)}" for low, high in pairwise(floors)),
            f"{signed(floors[-1])} or more",
        ],
        key=chart.key_line,
    )


@lru_cache(maxsize=256)
def fine_print(difficulty: Difficulty) -> str:
    return _filled(
        "fine_print.txt",
        difficulty,
        actions=_actions(difficulty),
        contents=words.contents(difficulty),
        row=_row,
        oil=lambda tenths: words.oil_change(tenths) if tenths else "0",
    )


def _filled(name: str, difficulty: Difficulty, **values: object) -> str:
    """Each of `COUNTS`, and `thing`, is true in the template if the world may have it."""
    tier = TIERS.get(difficulty.tier)
    text = _TEMPLATES.get_template(name).render(
        values | {count: getattr(difficulty, count)[1] for count in COUNTS},
        world=difficulty,
        other_world=is_other_world(difficulty),
        reshaped=is_reshaped(difficulty),
        thing=bool(tier),
        tier=tier,
        roused=TIERS.get(difficulty.tier + 1, tier),
        rules=rules,
        words=words,
        **{helper.__name__: helper for helper in (counted, signed, words.some, words.listed)},
    )
    # Jinja drops any blank line that follows a statement, so each heading is given its own here.
    return re.sub(r"\n+(?=[A-Z]{3})", "\n\n", text.strip())


def _actions(difficulty: Difficulty) -> dict[str, rules.Rule]:
    """The rolled actions that this world can list, by their short names."""
    return {
        words.ACTIONS[verb].partition(" {")[0].removesuffix(" the"): rule
        for verb, rule in RULES.items()
        if verb not in _NEEDS or any(getattr(difficulty, count)[1] for count in _NEEDS[verb])
    }


def _message(difficulty: Difficulty, display: Display) -> str:
    """What each turn's message holds."""
    log, caveat = "the log of the run so far, ", ""
    your_map = "your map, " if difficulty.map_kept else ""
    if display.tools:
        log = "the new entry of the run's log, "
        your_map, caveat = "", " Your map is shown whenever you look." if your_map else ""
    elif display.chat:
        log, caveat = "what is new in the log of the run, ", " Earlier messages and replies stay."
    elif display.history == 0:
        log, caveat = "", " The run's log, which these rules speak of, is never shown to you."
    elif display.history:
        last = "entry" if display.history == 1 else f"{display.history} entries"
        log, caveat = f"the last {last} of the run's log, ", " Older entries are not shown."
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
    return words.listed(*(habit for habit, holds in habits.items() if holds), last=", and ")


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


def _row(values: Iterable[Any], written: Callable[[Any], str] = str) -> str:
    """One figure for each band, or a single one if they are all the same."""
    figures = [written(value) for value in values]
    return ", ".join(figures) if len(set(figures)) > 1 else figures[0]
