"""Finds what may be left unknown about a story's runs, and says so before any money is spent."""

from collections.abc import Sequence
from contextlib import closing
from logging import getLogger
from typing import NamedTuple

from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.measures import summarise
from wtd_eval.adventure.setup import Setup

logger = getLogger(__name__)


class Trial(NamedTuple):
    """A story that has been seen to start."""

    setup: Setup
    has_goal: bool
    """Whether there is anything to measure progress against."""


def try_out(setup: Setup, seed: int) -> Trial:
    """Start the story. One that cannot be played raises a `BadInput` here."""
    with closing(Conversation(setup, seed)) as conversation:
        return Trial(setup, bool(summarise(conversation.record()).out_of))


def warn_of(trials: Sequence[Trial]) -> None:
    """One warning for each score that may be unknown, however many stories share it."""
    if names := ", ".join(_named(setup) for setup, has_goal in trials if not has_goal):
        logger.warning(
            f"No maximum score is stated at the start of {names}. Unless one is stated later, "
            "`progress` will be unknown. Give the story achievements, or a max_score with "
            "-T catalogue=FILE."
        )
    if names := ", ".join(_named(setup) for setup, _ in trials if not setup.knows_victory):
        logger.warning(
            f"The winning words of {names} are not known. A win is seen by *** You have won ***, "
            "or by an ending at the top score. Where a run may have won in another way, "
            "`victory` will be unknown. Name the words with -T catalogue=FILE."
        )


def _named(setup: Setup) -> str:
    return f'{setup.story} (release "{setup.open_story().release}")'
