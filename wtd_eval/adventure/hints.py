"""Hints: thoughts that are added to the model's scratchpad on given turns."""

import sys
from typing import Any

from pydantic import BaseModel

from wtd_eval.adventure.toml_files import NAMED_TEXTS, read_table, validated
from wtd_eval.core.inputs import BadInput

_IN_QUOTES = """Put each hint in double quotes, as in hints='{12: "Wait, then look."}'"""


class Hint(BaseModel, frozen=True):
    """A thought added to the end of the scratchpad that is sent on this turn."""

    turn: int
    text: str


def load_hints(hints: str | dict[Any, Any] | None, turns: int) -> list[Hint]:
    """Hints from a file, or from a mapping of turn to thought, in order of turn."""
    if hints is None:
        return []
    if isinstance(hints, dict):
        # Inspect reads `-T` as YAML, where a bare comma ends a text and a bare # begins a comment.
        # Only the command line still shows that the comment was there.
        typed = next((it for it in sys.argv if it.removeprefix("-T").startswith("hints=")), "")
        if typed.count("#") > str(hints).count("#"):
            raise BadInput(f"Bad hints: a # ends a hint. {_IN_QUOTES}")
        named = {str(turn): texts for turn, texts in hints.items()}
        table = validated(named, NAMED_TEXTS, "hints", _IN_QUOTES)
    else:
        table = read_table(hints, "hints file", NAMED_TEXTS, '12 = "The thought to add."')
    for turn in table:
        if not (turn.isdecimal() and len(turn) < 10 and 1 <= int(turn) <= turns):
            raise BadInput(f"Bad hints: {turn[:40]!r} is not a turn from 1 to {turns}.")
    found = [Hint(turn=int(turn), text=text) for turn, texts in table.items() for text in texts]
    return sorted(found, key=lambda hint: hint.turn)
