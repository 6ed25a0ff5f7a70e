"""All that is learnt by playing a stored run again. It is worked out once for all who ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from wtd_eval.labyrinth.measures.blunders import Blunder, Verdict
from wtd_eval.labyrinth.measures.deciding_turn import DecidingTurn, deciding_turn_of
from wtd_eval.labyrinth.measures.played_again import played_again
from wtd_eval.labyrinth.measures.skills import skill_tallies
from wtd_eval.labyrinth.record import RunRecord


@dataclass(frozen=True)
class Analysis:
    anew: bool
    """Whether today's rules give the same run. If not, it has only its stored verdicts."""
    verdicts: Sequence[Verdict] | None
    """One for each decision. None if the run could not be judged anew, and stored none."""
    deciding_turn: DecidingTurn | None = None
    """None for a win, an unfinished run, and a run that could not be judged anew."""
    skills: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """Each skill's count and chances."""


def analysis_of(record: RunRecord) -> Analysis:
    return _judged(_Keyed(record.model_dump_json(), record))


def verdicts_on(record: RunRecord) -> Sequence[Verdict]:
    """One for each decision. They are all blank if the run could not be judged."""
    return analysis_of(record).verdicts or [Verdict() for _ in record.decisions]


def deciding_turn(record: RunRecord) -> DecidingTurn | None:
    return analysis_of(record).deciding_turn


@dataclass(frozen=True)
class _Keyed:
    """The transcript and each scorer hold their own copy of a record, so its text is the key."""

    text: str
    record: RunRecord = field(compare=False)


@lru_cache(maxsize=16)
def _judged(keyed: _Keyed) -> Analysis:
    record = keyed.record
    if not (played := played_again(record)):
        return Analysis(anew=False, verdicts=_stored_verdicts(record))
    return Analysis(True, played.verdicts, deciding_turn_of(played), skill_tallies(played))


def _stored_verdicts(record: RunRecord) -> list[Verdict] | None:
    verdicts = []
    for decision in record.decisions:
        if decision.verdicts is None:
            return None
        verdicts.append(Verdict(chances=[*decision.verdicts.chances]))
        for blunder in decision.verdicts.blunders:
            verdicts[-1].charge(Blunder(blunder))
    return verdicts
