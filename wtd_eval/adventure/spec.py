"""Parser adventures, as the Inspect layer and the review see them."""

from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.exporting import dialogue_of
from wtd_eval.adventure.measures import PROGRESS
from wtd_eval.adventure.narration import narrate
from wtd_eval.adventure.record import Record
from wtd_eval.adventure.replaying import REPLAY
from wtd_eval.adventure.reporting import REPORT
from wtd_eval.adventure.setup import Setup
from wtd_eval.core.formats import Format
from wtd_eval.core.spec import GameSpec

ADVENTURE = GameSpec(
    setup=Setup,
    start=Conversation,
    record=Format(Record),
    store_key="wtd_eval:adventure",
    measures={"progress": PROGRESS},
    report=REPORT,
    replay=REPLAY,
    narrate=narrate,
    dialogue=dialogue_of,
    blocks=True,
)
