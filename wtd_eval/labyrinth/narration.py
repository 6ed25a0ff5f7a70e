"""Each turn of a run, told for the transcript in Inspect's viewer."""

from wtd_eval.core.spec import Narration
from wtd_eval.labyrinth.conversation import Conversation


def narrate(conversation: Conversation) -> Narration:
    entry = conversation.log[-1]
    return Narration(entry.heading, "\n\n".join(line.text for line in entry.lines))
