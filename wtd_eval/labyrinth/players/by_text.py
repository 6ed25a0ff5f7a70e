"""A reference player that gets only the messages, as a model does."""

from wtd_eval.labyrinth.players import Player
from wtd_eval.labyrinth.prompt.readback import read_request
from wtd_eval.labyrinth.prompt.replies import reply_for


def reply_from(player: Player, user_messages: list[str]) -> str:
    """A player's reply to a request, which is good in either condition."""
    view = read_request(user_messages)
    return reply_for(player(view), view)
