"""All that is learnt by playing a stored run again. It is worked out once for all who ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from wtd_eval.labyrinth.measures.blunders import Blunder, Verdict
from wtd_eval.labyrinth.measures.deciding_turn import DecidingTurn, deciding_turn_of
from wtd_eval.labyrinth.measures.played_again import played_again
from wtd_eval.labyrinth.measures.skills import skill_tallies
from wtd_eval.labyrinth.record import RunRecord, Verdicts


class Analysis(NamedTuple):
    """A run that today's rules do not give again has only its stored verdicts, if any."""

    anew: bool
    verdicts: Sequence[Verdict]
    """One for each decision. They are blank if the run could not be judged."""
    deciding_turn: DecidingTurn | None = None
    skills: Mapping[str, tuple[int, int]] = {}
    """Each skill's count and chances."""


def analysis_of(record: RunRecord) -> Analysis:
    return _judged(_Keyed(record.model_dump_json(), record))


def verdicts_on(record: RunRecord) -> Sequence[Verdict]:
    return analysis_of(record).verdicts


def deciding_turn(record: RunRecord) -> DecidingTurn | None:
    return analysis_of(record).deciding_turn


@dataclass(frozen=True)
class _Keyed:
    """The transcript and each scorer hold their own copy of a record, so its text is the key."""

    text: str
    record: RunRecord = field(compare=False)


@lru_cache(maxsize=16)
def _judged(keyed: _Keyed) -> Analysis:
    if played := played_again(keyed.record):
        return Analysis(True, played.verdicts, deciding_turn_of(played), skill_tallies(played))
    return Analysis(False, [_stored(it.verdicts or Verdicts()) for it in keyed.record.decisions])


def _stored(stored: Verdicts) -> Verdict:
    verdict = Verdict(chances=stored.chances)
    for blunder in stored.blunders:
        verdict.charge(Blunder(blunder))
    return verdict
