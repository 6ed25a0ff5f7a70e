"""The turn message and the coin's, but for the last lines, which belong to the wording."""

from functools import cache

from wtd_eval.labyrinth.game.dice import lamp_of
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.game.terms import Verb
from wtd_eval.labyrinth.game.view import Action, Offer, Result, View
from wtd_eval.labyrinth.prompt import chart, lines
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.log import log_entries
from wtd_eval.labyrinth.prompt.vocabulary import DOT, SECTIONS, counted

FACES = ("As it stands", "If the coin lands well", "If it doesn’t")
SAVING = ", to save yourself from the pit"

# Each hold has one action that is on the list at no other time.
_HOLDS = {Verb.SHOVE: "spore bloom", Verb.STUDY: "snare", Verb.FLEE: "creature"}


def turn_parts(view: View, closing: str) -> list[str]:
    """The turn message in pieces that join with nothing between: the log's, then all the rest.

    Every piece but the last is also a piece of the next turn's message.
    """
    bodies = (_where(view), _comes_through(view), chart.drawn(view.chart), _list(view.actions))
    rest = [f"{heading}\n{body}" for heading, body in zip(SECTIONS[1:], bodies, strict=True)]
    return [*log_parts(view), "\n\n".join([*rest, closing])]


def log_parts(view: View) -> list[str]:
    opening, *entries = log_entries(view)
    return [f"{SECTIONS[0]}\n{opening}\n\n", *[f"{entry}\n\n" for entry in entries]]


def coin_text(offer: Offer, difficulty: Difficulty, closing: str) -> str:
    danger = "This roll is fatal, and so is tails." if offer.fatal else "Both faces are survivable."
    results = (offer.stands, offer.heads, offer.tails)
    return "\n".join(
        [
            words.COIN_HEADING,
            f'Your roll on "{words.action_name(offer.action)}"{SAVING if offer.fatal else ""}:',
            lines.roll_line(offer.roll, difficulty),
            danger,
            *(_face(*face, offer.action.verb) for face in zip(FACES, results, strict=True)),
            closing,
        ]
    )


def _face(label: str, result: Result, verb: Verb) -> str:
    assert result.band is not None
    oil = [f"{words.oil_change(result.oil)} oil"] if result.oil else []
    phrases = ", ".join(lines.result_phrases(verb, result) + oil)
    return f"{label}: {words.BANDS[result.band]} — {phrases}"


def _where(view: View) -> str:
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
    return "\n".join([lines.room_line(view.sight), *_hold(view.actions), DOT.join(status)])


@cache
def _hold(actions: tuple[Action, ...]) -> tuple[str, ...]:
    holders = (_HOLDS[action.verb] for action in actions if action.verb in _HOLDS)
    return tuple(f"The {holder} has the list until you answer it." for holder in holders)


def _comes_through(view: View) -> str:
    sight = view.sight
    may_focus = any(action.verb is Verb.FOCUS for action in view.actions)
    told = [lines.tells_line(sight.tells)]
    if sight.growl:
        told.append(lines.growl_line(sight.growl))
    for doorway in sight.doorways:
        states = lines.known(doorway) if sight.tells is not None else [words.CANNOT_TELL]
        if may_focus:
            new = view.focus_is_new(doorway.direction)
            states.append(words.FOCUSABLE if new else words.NOTHING_NEW)
        if doorway.direction is view.way_in:
            states.append(words.WAY_IN)
        told.append(f"- {doorway.direction}: {DOT.join(states)}")
    return "\n".join(told)


@cache
def _list(actions: tuple[Action, ...]) -> str:
    return "\n".join(
        [f"{number}. {lines.action_line(action)}" for number, action in enumerate(actions, 1)]
    )
