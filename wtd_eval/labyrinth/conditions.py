"""The two ways of asking for a reply, which the labyrinth's and the puzzles' tasks share."""

from typing import Any

from wtd_eval.core.setup import Named
from wtd_eval.labyrinth.prompt.wording import Condition

TASK_SUFFIXES = {Condition.BASELINE: "", Condition.REASONING: "_reasoning"}


def named(condition: Condition) -> Named:
    return Named(condition.value, "number only" if condition is Condition.BASELINE else "reasoning")


def reply_tokens(setup: Any) -> int:
    """What an estimate takes a reply to hold."""
    return 1 if setup.condition is Condition.BASELINE else 300
