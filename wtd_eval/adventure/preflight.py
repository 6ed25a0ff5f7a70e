"""Finds what may be left unknown about a story's runs, and says so before any money is spent."""

from collections.abc import Mapping
from contextlib import closing
from logging import getLogger
from typing import NamedTuple

from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.setup import Setup

logger = getLogger(__name__)


class Doubts(NamedTuple):
    release: str
    progress: bool
    """Whether there is nothing to measure progress against."""
    victory: bool
    """Whether the story might be won in words that we do not know."""


def try_out(setup: Setup, seed: int) -> Doubts:
    """Start the story. One that cannot be played raises a `BadInput` here."""
    with closing(Conversation(setup, seed)) as conversation:
        score = conversation.opening.game_score
    has_goal = bool(setup.achievements or (score and score.maximum))
    return Doubts(setup.open_story().release, not has_goal, not setup.knows_victory)


def warn_of(stories: Mapping[str, Doubts]) -> None:
    """One warning for each kind of doubt, however many stories share it."""
    keyed = {f'{name} (release "{doubts.release}")': doubts for name, doubts in stories.items()}
    if names := ", ".join(name for name, doubts in keyed.items() if doubts.progress):
        logger.warning(
            f"No maximum score is stated at the start of {names}. Unless one is stated later, "
            "`progress` will be unknown. Give the story achievements, or a max_score with "
            "-T catalogue=FILE."
        )
    if names := ", ".join(name for name, doubts in keyed.items() if doubts.victory):
        logger.warning(
            f"The winning words of {names} are not known. A win is seen by *** You have won ***, "
            "or by an ending at the top score. Where a run may have won in another way, "
            "`victory` will be unknown. Name the words with -T catalogue=FILE."
        )
