"""The adventurer's own words in the log. They tell nothing that the entry's other lines do not."""

import re
import tomllib
from importlib.resources import files

from wtd_eval.labyrinth.game.terms import Event
from wtd_eval.labyrinth.game.view import Entry, Sight
from wtd_eval.labyrinth.prompt import vocabulary as words

_JOURNAL: dict[str, dict[str, list[str]]] = tomllib.loads(
    files("wtd_eval.labyrinth.prompt").joinpath("journal.toml").read_text(encoding="utf-8")
)
_HAZARDS = {mark.value: phrase for mark, phrase in words.HAZARD_PHRASES.items()}
_MOODS = ("awful", "poor", "fair", "fair", "fine", "fine")
_LAMPLIT = re.compile(r"\b(?:lamp|lamplight|oil|flame|wick|light|shadow)\b")
_ARRIVALS = {Event.MOVED, Event.CROSSED_WELL, Event.CROSSED_BADLY}


def opening(sight: Sight) -> str:
    return _JOURNAL["opening"][sight.region][0]


def entry(entry: Entry) -> str:
    """A sentence on the deed, and one on what came of it if anything did."""
    effect = next(event for event in entry.result.events if event is not Event.LOUDER)
    deeds = _JOURNAL[entry.action.verb]
    deed = deeds.get(effect) or deeds[_MOODS[entry.result.band or 0]]
    sentences = [_pick(deed, entry.journal, entry)]
    if sequel := _sequel(entry, arrived=effect in _ARRIVALS):
        sentences.append(_pick(sequel, entry.journal // len(deed), entry))
    creature = entry.action.creature or (entry.sight and entry.sight.creature)
    return " ".join(sentences).format(
        direction=entry.action.direction,
        creature=words.KINDS[creature] if creature else None,
        **_HAZARDS,
    )


def _pick(sentences: list[str], draw: int, entry: Entry) -> str:
    """Where there is a choice, none speaks of a lamp that is out, or of oil that was not burnt."""
    if not entry.oil:
        sentences = [it for it in sentences if not _LAMPLIT.search(it)] or sentences
    elif not entry.result.oil:
        sentences = [it for it in sentences if " oil" not in it] or sentences
    return sentences[draw % len(sentences)]


def _sequel(entry: Entry, arrived: bool) -> list[str] | None:
    if entry.ending:
        return _JOURNAL["ending"].get(entry.ending)
    for event in (*entry.events, *entry.result.events):
        if event in _JOURNAL["event"]:
            return _JOURNAL["event"][event]
    if not (arrived and entry.sight):
        return None
    found = "creature" if entry.sight.creature else entry.sight.mark
    return _JOURNAL["found"].get(found) or _JOURNAL["region"][entry.sight.region]
