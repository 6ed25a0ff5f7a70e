"""What an environment tells of a run of the labyrinth."""

from wtd_eval.core.spec import EnvSpec, Info
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Call, Ending
from wtd_eval.labyrinth.milestones import milestones_of
from wtd_eval.labyrinth.prompt.lines import ending_line
from wtd_eval.labyrinth.truth import layout_of, truth_of


def _info(run: Conversation) -> Info:
    if not run.ending:
        numbers = map(str, range(1, len(run.view.actions) + 1))
        replies = [call.name for call in Call] if run.view.offer else list(numbers)
        return {"turn": run.turn, "kind": run.exchange.kind, "replies": replies}
    # The progress would give the labyrinth away, so it waits until now.
    reached = milestones_of(run.state)
    return {
        "turn": reached.last_turn,
        "kind": "end",
        "replies": [],
        "outcome": run.ending.outcome.value,
        "progress": reached.progress,
    }


def _hidden(run: Conversation) -> Info:
    return {
        "progress": milestones_of(run.state).progress,
        # As texts of JSON, since a vector environment would take nested tables apart.
        "layout": layout_of(run.state.labyrinth).model_dump_json(),
        "truth": truth_of(run.state).model_dump_json(),
    }


REWARDS = {
    "win": lambda run: float(run.ending is Ending.ESCAPED),
    "progress": lambda run: milestones_of(run.state).progress,
}
ENV = EnvSpec(
    info=_info,
    hidden=_hidden,
    last_words=lambda run: ending_line(run.ending),
)
