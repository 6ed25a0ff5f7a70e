"""The puzzles, as all that is outside them sees them."""

from wtd_eval.core.estimating import EstimateSpec
from wtd_eval.core.spec import GameSpec
from wtd_eval.labyrinth.conditions import TASK_SUFFIXES, reply_tokens
from wtd_eval.puzzles.conversation import Conversation
from wtd_eval.puzzles.environment import ENV
from wtd_eval.puzzles.exporting import demonstrate, dialogue_of
from wtd_eval.puzzles.record import RECORD
from wtd_eval.puzzles.reporting import REPORT
from wtd_eval.puzzles.setup import Options, Setup
from wtd_eval.puzzles.skills import DEFAULT_SEEDS
from wtd_eval.puzzles.verdicts import SOLVED, narrate

PUZZLES = GameSpec(
    options=Options,
    tasks={f"puzzles{suffix}": {"condition": each} for each, suffix in TASK_SUFFIXES.items()},
    seeds=DEFAULT_SEEDS,
    setup=Setup,
    start=Conversation,
    rewards={"win": lambda run: float(run.ending == "right")},
    demonstrate=demonstrate,
    record=RECORD,
    store_key="wtd_eval:puzzle",
    measures={"solved": SOLVED},
    report=REPORT,
    narrate=narrate,
    dialogue=dialogue_of,
    estimate=EstimateSpec(reply_tokens, "shares solved"),
    env=ENV,
)
