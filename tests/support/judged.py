"""Records of real and hand-made runs, for testing the measures."""

from contextlib import contextmanager
from random import Random
from unittest.mock import patch

from scenes import names, random_options, wild_choice
from scenes import scene as anywhere

from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.prompt.replies import reply_for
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


def careless_run(seed, difficulty):
    """The explorer with a wild choice now and then, under any options."""
    chance, explorer = Random(seed), player_named("explorer")
    run = Conversation.start(load_setup(difficulty, **random_options(chance, difficulty)), seed)
    while not run.ending:
        choice = wild_choice(chance, run.view) if chance.random() < 0.25 else explorer(run.view)
        run.answer(Reply(text=reply_for(choice, run.view)))
    return run
