"""A reference player that gets only the messages, as a model does."""

from wtd_eval.labyrinth.players import Player
from wtd_eval.labyrinth.prompt.readback import read_view
from wtd_eval.labyrinth.prompt.replies import reply_for
from wtd_eval.labyrinth.prompt.vocabulary import COIN_HEADING


def reply_from(player: Player, user_messages: list[str]) -> str:
    """A player's reply to a request, which is good in either condition."""
    last = user_messages[-1]
    view = read_view(user_messages[0], last if last.startswith(COIN_HEADING) else None)
    return reply_for(player(view), view)
