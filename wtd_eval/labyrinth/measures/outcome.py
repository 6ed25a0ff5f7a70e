"""How a run ended: in a win, a retreat or a loss."""

from math import nan

from wtd_eval.core.spec import Measure, Measurement
from wtd_eval.labyrinth.game import Outcome
from wtd_eval.labyrinth.measures.cached_analysis import deciding_turn
from wtd_eval.labyrinth.prompt.vocabulary import ENDINGS
from wtd_eval.labyrinth.record import RunRecord

_KEYS = tuple(outcome.value for outcome in Outcome)


def outcome_of(record: RunRecord) -> Measurement:
    if not (ending := record.milestones.ending):
        return Measurement(
            value=dict.fromkeys(_KEYS, nan),
            answer="unfinished",
            explanation=f"The run is unfinished, and not counted in any rate: {record.unfinished}.",
            metadata={"ending": None, "unfinished": record.unfinished},
        )
    turn, deciding = record.milestones.last_turn, deciding_turn(record)
    told = f"{ENDINGS[ending]}, on turn {turn} of {record.setup.rules.turns}."
    return Measurement(
        value={key: int(key == ending.outcome) for key in _KEYS},
        answer=ending.outcome.value,
        explanation=f"{told} {deciding.sentence}" if deciding else told,
        metadata={"ending": ending.value, "turn": turn},
    )


OUTCOME = Measure(_KEYS, outcome_of)
