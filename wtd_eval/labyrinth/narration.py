"""Each turn of a run, told for the transcript in Inspect's viewer."""

from collections.abc import Iterator

from wtd_eval.core.markdown import verbatim
from wtd_eval.core.spec import Narration
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Call, Choice, step
from wtd_eval.labyrinth.game.terms import Coin
from wtd_eval.labyrinth.measures.blunders import charges
from wtd_eval.labyrinth.prompt import chart

_STYLES = {"journal": "*{}*", "ending": "**{}**"}


def narrate(conversation: Conversation) -> Narration:
    """The action, its entry in the log, any blunder, and the map as it then stood."""
    entry = conversation.log[-1]
    told = [_STYLES.get(line.kind, "{}").format(line.text) for line in entry.lines]
    told += [f"**Blunder:** {charge}" for charge in _blunders(conversation)]
    return Narration(entry.heading, "  \n".join(told), _map(conversation))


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


def _map(conversation: Conversation) -> str:
    """The rows that are still dark are left out. Where the map is withheld, there is none."""
    drawn = chart.drawn(conversation.view.chart)
    grid = "".join(line.text for line in drawn if line.kind == "grid")
    lit = [row for row in grid.split("\n") if row[len(chart.MARGINS[0]) :]]
    return verbatim("\n".join(lit)) if lit else ""
