"""The turn message and the coin message. The wording supplies their last lines."""

from functools import lru_cache

from wtd_eval.core.messages import Line, Section
from wtd_eval.labyrinth.game.dice import lamp_of
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.game.terms import Direction, Verb
from wtd_eval.labyrinth.game.view import Action, Offer, Result, Sight, View
from wtd_eval.labyrinth.prompt import chart, lines
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.vocabulary import DOT, SECTIONS, counted

_WHERE, _THROUGH, _MAP, _LIST = SECTIONS[1:]
FACES = ("As it stands", "If the coin lands well", "If it doesn’t")
SAVING = ", to save yourself from the pit"

# Whatever takes over the list brings one action that is listed at no other time.
_HOLDS = {Verb.SHOVE: "spore bloom", Verb.STUDY: "snare", Verb.FLEE: "creature"}


def turn_sections(view: View, closing: str) -> tuple[Section, ...]:
    """All of the turn message that follows the log."""
    sight, actions = view.sight, view.actions
    whole_room = view.difficulty.focus_answers_room
    return (
        Section(_WHERE, (*_room(sight, actions), _status(view))),
        _comes_through(sight, actions, view.way_in, whole_room),
        Section(_MAP, _map(view)),
        *_choosing(actions, closing),
    )


def coin_section(offer: Offer, difficulty: Difficulty, closing: str) -> Section:
    name, results = words.action_name(offer.action), (offer.stands, offer.heads, offer.tails)
    told = (
        Line("fact", f'Your roll on "{name}"{SAVING if offer.fatal else ""}:'),
        Line("roll", lines.roll_line(offer.roll, difficulty.name, difficulty.bonus)),
        Line("danger", "This roll is fatal, and so is tails.")
        if offer.fatal
        else Line("fact", "Both faces are survivable."),
        *(
            Line("face", _face(*face, offer.action.verb))
            for face in zip(FACES, results, strict=True)
        ),
        *(Line("closing", line) for line in closing.split("\n")),
    )
    return Section(words.COIN_HEADING, told)


def _face(label: str, result: Result, verb: Verb) -> str:
    assert result.band is not None
    oil = [f"{words.oil_change(result.oil)} oil"] if result.oil else []
    phrases = ", ".join(lines.result_phrases(verb, result) + oil)
    return f"{label}: {words.BANDS[result.band]} — {phrases}"


def _status(view: View) -> Line:
    companion = view.companion and f"{view.companion.temper} {words.KINDS[view.companion.kind]}"
    status = [
        f"Turn {view.turn} / {view.difficulty.turns}",
        f"Oil {words.oil_amount(view.oil)}, {lamp_of(view.oil)}",
        f"Fortune {view.fortune}",
        f"Flasks {view.flasks}",
        f"Companion: {companion or 'none'}",
        f"Heart: {words.HEARTS[view.heart]}",
        f"Confused: {counted(view.confused, 'turn') if view.confused else 'no'}",
    ]
    return Line("status", DOT.join(status))


@lru_cache(maxsize=8192)
def _room(sight: Sight, actions: tuple[Action, ...]) -> tuple[Line, ...]:
    holders = (_HOLDS[action.verb] for action in actions if action.verb in _HOLDS)
    holds = (Line("hold", f"The {it} has the list until you answer it.") for it in holders)
    return (Line("room", lines.room_line(sight)), *holds)


@lru_cache(maxsize=8192)
def _comes_through(
    sight: Sight, actions: tuple[Action, ...], way_in: Direction | None, whole_room: bool
) -> Section:
    may_focus = any(action.verb is Verb.FOCUS for action in actions)
    told = [Line("tells", lines.tells_line(sight.tells))]
    if sight.growl:
        told.append(Line("growl", lines.growl_line(sight.growl)))
    for doorway in sight.doorways:
        states = lines.known(doorway) if sight.tells is not None else [words.CANNOT_TELL]
        if may_focus:
            new = sight.has_more_to_show(None if whole_room else doorway.direction)
            states.append(words.FOCUSABLE if new else words.NOTHING_NEW)
        if doorway.direction is way_in:
            states.append(words.WAY_IN)
        told.append(Line("doorway", f"- {doorway.direction}: {DOT.join(states)}"))
    return Section(_THROUGH, tuple(told))


def _map(view: View) -> tuple[Line, ...]:
    if view.chart:
        return chart.drawn(view.chart)
    return (Line("withheld", f"The map is withheld {words.when_withheld(view.difficulty)}."),)


@lru_cache(maxsize=8192)
def _choosing(actions: tuple[Action, ...], closing: str) -> tuple[Section, Section]:
    numbered = enumerate(lines.action_lines(actions), 1)
    listed = tuple(Line("action", f"{number}. {line}") for number, line in numbered)
    return Section(_LIST, listed), Section("", (Line("closing", closing),))
