"""What `wording=full` adds to the rulebook: the figures that the planner takes from the rules."""

from collections.abc import Iterable
from functools import cache

from wtd_eval.labyrinth.game import rules
from wtd_eval.labyrinth.game.rules import RULES, TIERS, Difficulty, Tier
from wtd_eval.labyrinth.game.terms import Event, Mark
from wtd_eval.labyrinth.prompt import vocabulary as words
from wtd_eval.labyrinth.prompt.rulebook import short_name, template
from wtd_eval.labyrinth.prompt.vocabulary import counted

_FOLLOWS = "takes a shortest path toward the strongest scent that it smells."
_SHIES = "When it smells any scent, it takes the doorway with the least. Once it stops shying, it "


@cache
def fine_print(difficulty: Difficulty) -> str:
    tier = TIERS[difficulty.tier]
    roused = TIERS.get(difficulty.tier + 1, tier)
    memory = max(tier.memory, roused.memory)
    return template("fine_print.txt").format(
        pit_dc=rules.PIT_DC,
        tame_dcs=", ".join(f"{words.KINDS[kind]} {dc}" for kind, dc in rules.TAME_DCS.items()),
        prices="\n".join(
            f"  {short_name(verb)}: oil {_row(map(_oil, rule.oil))}; scent {_row(rule.scent)}."
            for verb, rule in RULES.items()
        ),
        confusion="\n".join(
            f"  {short_name(verb)}: {_row(rule.confused)}."
            for verb, rule in RULES.items()
            if any(rule.confused)
        ),
        blunder_scent=rules.CRITICAL_FAILURE_SCENT,
        heart_factor=rules.HEART_SCENT_FACTOR,
        quiet_factor=rules.QUIET_ONE_SCENT_FACTOR,
        taking_scent=rules.HEART_TAKING_SCENT,
        good_lure=rules.LURE_SCENT[Event.LURED_WELL],
        bad_lure=rules.LURE_SCENT[Event.LURED_BADLY],
        fade=rules.SCENT_FADE,
        side=rules.SIDE,
        doorways=rules.SIDE**2 - 1 + rules.EXTRA_DOORWAYS,
        heart_distance=_span(*difficulty.heart_distance),
        lair_distance=_span(*difficulty.lair_distance),
        hazards=", ".join(
            f"{_span(*count)} {words.MARKS[Mark(hazard)][1]}s"
            for hazard, count in rules.HAZARD_COUNTS.items()
        ),
        creatures=_span(*rules.CREATURE_COUNT),
        flasks=_span(*rules.FLASK_COUNT),
        pitless_detour=rules.PITLESS_DETOUR,
        clear_route=_clear_route(difficulty.clear_detour),
        wandering=_wandering(difficulty.wander_chance),
        first_move=tier.pace,
        smell=_smell(tier, roused),
        strong=rules.STRONG_SCENTS[0],
        stronger=rules.STRONG_SCENTS[1],
        hunting=(_SHIES if tier.shies else "It ") + _FOLLOWS,
        memory=f" Where it keeps a scent in mind, it does so for {memory} turns." if memory else "",
    )


def _row(values: Iterable[object]) -> str:
    """One figure for each band, or a single one if they are all the same."""
    figures = [str(value) for value in values]
    return ", ".join(figures) if len(set(figures)) > 1 else figures[0]


def _oil(tenths: int) -> str:
    return words.oil_change(tenths) if tenths else "0"


def _span(least: int, most: int) -> str:
    return f"{least} to {most}" if least < most else str(least)


def _clear_route(detour: int | None) -> str:
    if detour is None:
        return "At the start, every route has a hazard or a creature on it."
    return (
        "At the start, some route has no hazard or creature on it, but every such route is at "
        f"least {counted(detour, 'room')} longer than the shortest."
    )


def _wandering(chance: float) -> str:
    if not chance:
        return "Creatures stay where they are."
    return (
        f"A creature that is free to wander does so on {100 * chance:g}% of turns. It never enters "
        "the entrance, the Heart's room, or a room that has ever held a hazard."
    )


def _smell(tier: Tier, roused: Tier) -> str:
    told = f"from up to {counted(tier.smell, 'room')} away"
    return told if roused == tier else f"{told}, or {roused.smell} once the Heart has roused it"
