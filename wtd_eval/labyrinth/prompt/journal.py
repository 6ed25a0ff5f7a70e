"""The adventurer's own words in the log. They tell nothing that the entry's other lines do not."""

import tomllib
from functools import cache

from wtd_eval.labyrinth.game.dice import lamp_of
from wtd_eval.labyrinth.game.terms import Band, Ending, Event, Lamp, Mark
from wtd_eval.labyrinth.game.view import Entry, Sight
from wtd_eval.labyrinth.prompt import vocabulary as words

_JOURNAL: dict[str, dict[str, tuple[str, ...]]] = {
    name: {key: tuple(sentences) for key, sentences in table.items()}
    for name, table in tomllib.loads(words.text_in("journal.toml")).items()
}
_HAZARDS = {mark.value: phrase for mark, phrase in words.HAZARD_PHRASES.items()}
_MOODS = ("awful", "poor", "fair", "fair", "fine", "fine")
_ARRIVALS = {Event.MOVED, Event.CROSSED_WELL, Event.CROSSED_BADLY}


def opening(sight: Sight) -> str:
    return _JOURNAL["opening"][sight.region][0]


def entry(entry: Entry, hunted: bool = True) -> str:
    """A sentence on the deed, and one on what came of it if anything did."""
    events = entry.result.events
    effect = events[1] if events[0] is Event.LOUDER else events[0]
    arrived, deeds = effect in _ARRIVALS, _JOURNAL[entry.action.verb]
    band = entry.result.band or Band.CRITICAL_FAILURE
    if arrived and _walked_into_trouble(entry):
        band = min(band, Band.SUCCESS)  # However good the roll, that is nothing to boast of.
    deed = _pick(deeds.get(effect) or deeds[_MOODS[band]], entry.journal, entry)
    creature = entry.action.creature and words.KINDS[entry.action.creature]
    told = deed.format(direction=entry.action.direction, creature=creature)
    if sequel := _sequel(entry, arrived, hunted):
        creature = entry.sight and entry.sight.creature and words.KINDS[entry.sight.creature]
        told += " " + sequel.format(creature=creature, **_HAZARDS)
    return told


def _walked_into_trouble(entry: Entry) -> bool:
    if not entry.sight:
        return entry.ending is not Ending.ESCAPED
    return bool(entry.sight.creature) or entry.sight.mark in (Mark.PIT, Mark.BLOOM, Mark.SNARE)


def _sequel(entry: Entry, arrived: bool, hunted: bool) -> str | None:
    if entry.ending:
        endings = _JOURNAL["ending"].get(entry.ending)
        return _pick(endings, entry.journal, entry) if endings else None
    if event := _chief_event(entry):
        event = "took_heart_unhunted" if event is Event.TOOK_HEART and not hunted else event
        return _pick(_JOURNAL["event"][event], entry.journal, entry)
    if not (arrived and (sight := entry.sight)):
        return None
    if sight.creature:
        met = "hostile" if sight.hostile else "creature"
        return _pick(_JOURNAL["found"][met], entry.journal, entry)
    looks = _JOURNAL["found"].get(sight.mark) or _JOURNAL["region"][sight.region]
    return _pick(looks, entry.scenery, entry)


def _chief_event(entry: Entry) -> str | None:
    """The key of the event that is most worth a sentence."""
    event = next(filter(_JOURNAL["event"].get, entry.events + entry.result.events), None)
    if event not in (Event.CREATURE_CAME, Event.CREATURE_WENT):
        return event
    # In a long action, a creature may both come and go. The room shows how that ended.
    if not (entry.sight and entry.sight.creature):
        return Event.CREATURE_WENT if event is Event.CREATURE_WENT else "creature_passed"
    return "hostile_came" if entry.sight.hostile else Event.CREATURE_CAME


def _pick(sentences: tuple[str, ...], draw: int, entry: Entry) -> str:
    """An even draw picks among a list's even places, and an odd draw among its odd ones."""
    oil_after_roll = entry.oil - entry.upkeep - entry.goblin_oil
    least_oil = min(entry.oil, oil_after_roll, oil_after_roll - entry.result.oil)
    true = _true(sentences, draw % 2, lamp_of(least_oil) is not Lamp.DARK, entry.result.oil < 0)
    return true[draw // 2 % len(true)]


@cache
def _true(sentences: tuple[str, ...], first: int, lit: bool, cost_oil: bool) -> list[str]:
    holds = {"": True, "lit": lit, "burnt": lit and cost_oil}
    half = (sentence.rpartition("| ") for sentence in sentences[first::2] or sentences)
    return [text for condition, _, text in half if holds[condition.strip()]]
