"""Each turn of a run, told for the transcript in Inspect's viewer."""

from wtd_eval.core.markdown import verbatim
from wtd_eval.core.spec import Narration
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.prompt import chart

_STYLES = {"journal": "*{}*", "ending": "**{}**"}


def narrate(conversation: Conversation) -> Narration:
    """The action, its entry in the log, any blunder, and the map as it then stood."""
    entry = conversation.log[-1]
    told = [_STYLES.get(line.kind, "{}").format(line.text) for line in entry.lines]
    return Narration(entry.heading, "  \n".join(told), _map(conversation))


def _map(conversation: Conversation) -> str:
    """The rows that are still dark are left out. Where the map is withheld, there is none."""
    drawn = chart.drawn(conversation.view.chart)
    grid = "".join(line.text for line in drawn if line.kind == "grid")
    lit = [row for row in grid.split("\n") if row[len(chart.MARGINS[0]) :]]
    return verbatim("\n".join(lit)) if lit else ""
