"""The labyrinth, as the Inspect layer and the review see it."""

from wtd_eval.core.spec import GameSpec
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.exporting import dialogue_of
from wtd_eval.labyrinth.measures.diagnosis import DIAGNOSIS
from wtd_eval.labyrinth.measures.outcome import OUTCOME
from wtd_eval.labyrinth.migrations import RECORD_FORMAT
from wtd_eval.labyrinth.narration import narrate
from wtd_eval.labyrinth.replaying import REPLAY
from wtd_eval.labyrinth.reporting import REPORT
from wtd_eval.labyrinth.setup import Setup

LABYRINTH = GameSpec(
    setup=Setup,
    start=Conversation.start,
    record=RECORD_FORMAT,
    store_key="wtd_eval:run",
    measures={"outcome": OUTCOME, "diagnosis": DIAGNOSIS},
    report=REPORT,
    replay=REPLAY,
    narrate=narrate,
    dialogue=dialogue_of,
)
