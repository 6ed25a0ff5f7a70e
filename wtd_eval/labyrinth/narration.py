"""Each turn of a run, told for the transcript in Inspect's viewer."""

from collections.abc import Iterator

from wtd_eval.core.markdown import verbatim
from wtd_eval.core.spec import Narration
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Call, Choice, step
from wtd_eval.labyrinth.game.terms import Coin, Mark
from wtd_eval.labyrinth.game.view import Chart
from wtd_eval.labyrinth.measures.blunders import charges
from wtd_eval.labyrinth.prompt.chart import drawn

MOST_ROWS = 5
"""The viewer folds away a map of any more."""

_STYLES = {"journal": "*{}*", "ending": "**{}**"}


def narrate(conversation: Conversation) -> Narration:
    """The action, its entry in the log, any blunder, and the map as it then stood."""
    entry = conversation.log[-1]
    told = [_STYLES.get(line.kind, "{}").format(line.text) for line in entry.lines]
    told += [f"**Blunder:** {charge}" for charge in _blunders(conversation)]
    chart = conversation.view.chart
    return Narration(entry.heading, "  \n".join(told), _map(chart) if chart else "")


def _blunders(conversation: Conversation) -> Iterator[str]:
    """Judge the action that was just played, and each call of the coin that it led to."""
    entry, state = conversation.state.log[-1], conversation.turns[conversation.played - 1].state
    coins = [roll.coin for roll in (entry.roll, entry.save) if roll and roll.coin]
    calls = [Call.PASS if coin is Coin.PASSED else Call.FLIP for coin in coins]
    choices: list[Choice] = [entry.action, *calls]
    for choice in choices:
        yield from charges(conversation.setup.shown(state), choice)
        if coins:
            state = step(state, choice)


def _map(chart: Chart) -> str:
    """The rows that are not dark or, of too many, those that are nearest the player."""
    rows = {room // chart.size for room in chart.marks}
    here = next(room // chart.size for room, mark in chart.marks.items() if mark is Mark.YOU)
    first = max(min(rows), min(here - MOST_ROWS // 2, max(rows) + 1 - MOST_ROWS))
    last = min(max(rows), first + MOST_ROWS - 1)
    ruler, *lines = next(line.text for line in drawn(chart) if line.kind == "grid").split("\n")
    # A line of doorways lies between each two rows.
    return verbatim("\n".join([ruler, *lines[2 * first : 2 * last + 1]]))
