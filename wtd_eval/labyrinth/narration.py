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
    return Narration(entry.heading, "\n\n".join(["  \n".join(told), *_map(conversation)]))


def _map(conversation: Conversation) -> list[str]:
    """The viewer folds a long entry away, so the rows that are still dark are left out."""
    grids = (line.text for line in chart.drawn(conversation.view.chart) if line.kind == "grid")
    return [
        verbatim("\n".join(row for row in grid.split("\n") if row[len(chart.MARGINS[0]) :]))
        for grid in grids
    ]
