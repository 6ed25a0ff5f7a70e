"""Deduces the hazards, tracks the thing, and looks a few turns ahead. See docs/players.md."""

from wtd_eval.labyrinth.game.rules import STEP_VERBS
from wtd_eval.labyrinth.game.terms import Call, Heart, Verb
from wtd_eval.labyrinth.game.view import Action, Choice, View
from wtd_eval.labyrinth.players import explorer
from wtd_eval.labyrinth.players.planner.appraisal import Appraisal

_NEVER = (Verb.SEARCH, Verb.SET_DOWN, Verb.LEAVE)
"""These are never weighed. Few rooms have a flask, and leaving is decided beforehand."""


def choose(view: View) -> Choice:
    if view.offer and view.offer.fatal:
        return Call.FLIP
    if _is_lost(view):
        return explorer.choose(view)
    appraisal = Appraisal(view)
    if offer := view.offer:
        stands = appraisal.worth_at(offer.action, offer.roll.band)
        return Call.FLIP if appraisal.worth_of_flip(offer.action) > stands else Call.PASS
    if appraisal.aim.homing and view.actions[-1].verb is Verb.LEAVE:
        return view.actions[-1]
    return _best_action(appraisal)


def _best_action(appraisal: Appraisal) -> Action:
    worths = {action: appraisal.worth(action) for action in _candidates(appraisal.view)}
    steps = [action for action in worths if action.verb in STEP_VERBS]
    if steps:
        likeliest = max(steps, key=worths.__getitem__)
        for action in worths:
            if action.verb is Verb.FOCUS:
                worths[action] *= 1 + appraisal.gain_from_look(action, likeliest)
            elif action in steps:
                worths[action] *= float(appraisal.aim.blind[appraisal.room_beyond(action)])
    return max(worths, key=worths.__getitem__)


def _candidates(view: View) -> list[Action]:
    looks = [action for action in view.actions if action.verb is Verb.FOCUS]
    looks = [look for look in looks if look.direction and view.focus_is_new(look.direction)]
    others = [action for action in view.actions if action.verb not in (*_NEVER, Verb.FOCUS)]
    return others + (looks[:1] if view.difficulty.focus_answers_room else looks)


def _is_lost(view: View) -> bool:
    """It has no plan for a Heart that was set down, or when it cannot tell where it is."""
    crossed = any(entry.action.verb is Verb.ENTER for entry in view.log)
    can_tell = view.chart or (view.log_is_whole and not crossed)
    return view.heart is Heart.SET_DOWN or not can_tell
