"""The verdict on each decision of a stored run."""

from wtd_eval.labyrinth.measures.blunders import Blunder, Verdict
from wtd_eval.labyrinth.measures.moves import Played
from wtd_eval.labyrinth.record import RunRecord


def verdicts_of(record: RunRecord, played: Played | None) -> list[Verdict] | None:
    """Today's verdicts or, if the run could not be played again, its stored ones, if any."""
    verdicts = [Verdict() for _ in record.decisions]
    if played:
        for place, view, choice in played.moves:
            verdicts[place].judge(view, choice)
        return verdicts
    for verdict, decision in zip(verdicts, record.decisions, strict=True):
        if decision.verdicts is None:
            return None
        verdict.chances += decision.verdicts.chances
        for blunder in decision.verdicts.blunders:
            verdict.charge(Blunder(blunder))
    return verdicts
