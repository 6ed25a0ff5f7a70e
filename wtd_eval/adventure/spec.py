"""Parser adventures, as all that is outside them sees them."""

from math import isnan

from wtd_eval.adventure.by_tools import AdventureByTools
from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.estimating import ESTIMATE, demonstrate
from wtd_eval.adventure.exporting import dialogue_of
from wtd_eval.adventure.measures import PROGRESS
from wtd_eval.adventure.narration import narrate
from wtd_eval.adventure.options import Options
from wtd_eval.adventure.record import Record
from wtd_eval.adventure.replaying import REPLAY
from wtd_eval.adventure.reporting import REPORT
from wtd_eval.adventure.setup import Setup
from wtd_eval.core.formats import Format
from wtd_eval.core.spec import GameSpec


def _progress(run: Conversation) -> float:
    """Where it is unknown, nothing has been earned."""
    progress = PROGRESS.judge(run.record()).value["progress"]
    return 0 if isnan(progress) else progress


ADVENTURE = GameSpec(
    options=Options,
    tasks={"adventure": {}},
    seeds=range(1, 2),
    training_seeds=range(10**9, 2 * 10**9),  # Frotz takes none above 2**31.
    setup=Setup,
    start=Conversation,
    rewards={"progress": _progress},
    demonstrate=demonstrate,
    record=Format(Record),
    store_key="wtd_eval:adventure",
    measures={"progress": PROGRESS},
    report=REPORT,
    replay=REPLAY,
    narrate=narrate,
    dialogue=dialogue_of,
    estimate=ESTIMATE,
    tools=AdventureByTools,
    blocks=True,
)
