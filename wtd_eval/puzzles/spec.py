"""The puzzles, as the Inspect layer and the report see them."""

from wtd_eval.core.formats import Format
from wtd_eval.core.spec import GameSpec
from wtd_eval.puzzles.conversation import Conversation
from wtd_eval.puzzles.exporting import dialogue_of
from wtd_eval.puzzles.record import PuzzleRecord
from wtd_eval.puzzles.reporting import REPORT
from wtd_eval.puzzles.setup import Setup
from wtd_eval.puzzles.verdicts import SOLVED, narrate

PUZZLES = GameSpec(
    setup=Setup,
    start=Conversation,
    record=Format(PuzzleRecord),
    store_key="wtd_eval:puzzle",
    measures={"solved": SOLVED},
    report=REPORT,
    narrate=narrate,
    dialogue=dialogue_of,
)
