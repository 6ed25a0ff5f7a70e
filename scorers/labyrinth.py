"""The labyrinth's scorers. Both read only the run's record, so a stored log scores the same."""

from math import nan
from typing import TYPE_CHECKING

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric
from inspect_ai.solver import TaskState

from wtd_eval.scorers.metrics import NEVER_PLAYED, finished, rate, unfinished
from wtd_eval.scorers.naming import game_scorer

if TYPE_CHECKING:
    from wtd_eval.labyrinth.record import RunRecord

OUTCOMES = ("win", "retreat", "loss")
FIGURES = ("progress", "rooms_seen", "heart_found", "way_home", "blunders")


@game_scorer(metrics=[*map(rate, OUTCOMES), unfinished()])
def outcome() -> Scorer:
    """Win, retreat or loss. An unfinished run is none of them, and is counted apart."""

    async def score(state: TaskState, target: Target) -> Score:
        from wtd_eval.labyrinth.prompt.vocabulary import ENDINGS

        record = _record(state)
        if not record or not (ending := record.reach.ending):
            why = record.unfinished if record else NEVER_PLAYED
            return Score(
                value=dict.fromkeys(OUTCOMES, nan),
                answer="unfinished",
                explanation=f"The run is unfinished, and not counted in any rate: {why}.",
                metadata={"ending": None, "unfinished": why},
            )
        turn = record.reach.last_turn
        return Score(
            value={name: int(name == ending.outcome) for name in OUTCOMES},
            answer=ending.outcome.value,
            explanation=f"{ENDINGS[ending]}, on turn {turn} of {record.turns}.",
            metadata={"ending": ending.value, "turn": turn},
        )

    return score


@metric(scores="unreduced")
def blunder_rates() -> Metric:
    """Each blunder's count over its opportunities, in the finished runs that gave any."""

    def compute(scores: list[SampleScore]) -> Value:
        from wtd_eval.labyrinth.measures.blunders import Blunder

        runs = [run.score.metadata or {} for run in finished(scores)]
        rates = {}
        for blunder in Blunder:
            tallies = [run[blunder] for run in runs]
            chances = sum(tally["chances"] for tally in tallies)
            rates[blunder.value] = sum(t["count"] for t in tallies) / chances if chances else nan
        return rates

    return compute


@game_scorer(metrics=[rate("progress"), blunder_rates()])
def diagnosis() -> Scorer:
    """How far the run got, the blunders that its text proves, its habits and its protocol."""

    async def score(state: TaskState, target: Target) -> Score:
        from wtd_eval.labyrinth.measures.diagnosis import details, explanation, figures

        record = _record(state)
        if not record:
            return Score(value=dict.fromkeys(FIGURES, nan), metadata={"unfinished": NEVER_PLAYED})
        return Score(
            value=dict.fromkeys(FIGURES, nan) if record.unfinished else figures(record),
            explanation=explanation(record),
            metadata={**details(record), "unfinished": record.unfinished},
        )

    return score


def _record(state: TaskState) -> "RunRecord | None":
    from wtd_eval.labyrinth.record import read_record

    return read_record(dict(state.store.items()))
