"""What the report shows of the puzzles."""

from wtd_eval.core.panels import TOKENS, Breakdown, Means, Rates
from wtd_eval.core.reporting import Facts, Headline, ReportSpec, RunResult, plain_result
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.puzzles.setup import Setup
from wtd_eval.puzzles.verdicts import KNEW_BUT_MISSED, MISSED

_SOLVED = "The share of the puzzles solved, with its 95% interval."
_PROOFS = (
    "To read a missed puzzle's proof, run `inspect view`, open the puzzle in its log, and choose "
    "the Scoring tab."
)


def _result(facts: Facts, setup: Setup) -> RunResult:
    return plain_result({name: facts[name] for name in facts if name != "expected"})


_PANELS = (
    Breakdown("By skill", f"{_SOLVED} {_PROOFS}", "correct", ("skill",), names_weakest=True),
    Breakdown("By level", _SOLVED, "correct", ("level",), plotted=True),
    Breakdown("By skill and level", _SOLVED, "correct", ("skill", "level"), in_terminal=False),
    Rates(
        "Knowing against doing",
        "Where just one action can still win or avoid a loss, the position is also asked as the "
        "game's own turn. A player knew the move if it solved the puzzle that reveals it.",
        {MISSED: "moved wrongly", KNEW_BUT_MISSED: "knew, and still moved wrongly"},
        in_terminal=True,
    ),
    Means(
        "Protocol and tokens",
        "The mean of a finished puzzle.",
        {"corrections": "corrections", **TOKENS},
    ),
)

REPORT = ReportSpec(
    scores=("correct",),
    headlines=(Headline("correct", "solved", "solves more"),),
    read=_result,
    tags=("skill", "level"),
    endings=("right", "wrong", "bad_reply"),
    panels=_PANELS,
    epochs_alike=True,
    control=Condition.BASELINE.value,
)
