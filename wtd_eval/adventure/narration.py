"""Each turn of a run, told for the transcript in Inspect's viewer."""

from wtd_eval.adventure.conversation import Conversation
from wtd_eval.core.spec import Narration


def narrate(conversation: Conversation) -> Narration:
    turn = conversation.turns[-1]
    hints = [f"Hint: {hint}" for hint in turn.hints]
    output = [turn.scene.output] if turn.scene else []
    return Narration(f"Turn {turn.number}: {turn.command}", "\n\n".join([*hints, *output]))
