"""Records of real and hand-made runs, for testing the measures."""

from contextlib import contextmanager
from unittest.mock import patch

from scenes import names
from scenes import scene as anywhere

from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.knowledge.situation import Situation
from wtd_eval.labyrinth.measures import blunders
from wtd_eval.labyrinth.setup import Setup, load_setup


def scene(*difficulty, **fields):
    """A scene that starts in its entrance, as the log's reader takes it to."""
    return anywhere(*difficulty, **{"entrance": 44} | fields)


def answered(seed, replies, **options):
    """A conversation at Stirring, after these replies, which are separated by spaces."""
    run = Conversation.start(load_setup(**options), seed)
    for reply in replies.split():
        run.answer(Reply(text=reply))
    return run


@contextmanager
def staged(state, *replies, forfeit=None, **options):
    """The record of a scene, played by the names of its actions or by any other replies."""
    run = Conversation(load_setup(state.difficulty, **options), state)
    for reply in replies:
        listed = names(run.state)
        text = str(listed.index(reply) + 1) if reply in listed else reply
        run.answer(text if isinstance(text, Reply) else Reply(text=text))
    if forfeit:
        run.forfeit(forfeit)
    with patch.object(Setup, "new_game", lambda *_: state):
        yield run.record()


def chances(view):
    """Each blunder that could be made now, and the choices that would make it."""
    return {blunder: [*it.choices] for blunder, it in blunders.chances(Situation(view))}
