"""Achievements and hints share a format: a TOML table whose values are a text or several."""

import re
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from wtd_eval.core.inputs import BadInput, parse_toml, read_text

Hints = str | dict[int, str] | dict[str, str]

_INLINE_EXAMPLE = """hints='{12: "The thought to add."}'"""


class Hint(BaseModel, frozen=True):
    """A thought added to the end of the scratchpad that is sent on this turn."""

    turn: int
    text: str


def read_toml(path: str | Path, what: str, example: str) -> dict[str, Any]:
    """A TOML file that is not empty. `what` names it in errors, which end with the example."""
    text = read_text(path, what)
    try:
        table = parse_toml(text)
    except ValueError as error:
        raise BadInput(
            f"The {what} {path} is not TOML: {error}. Write lines like {example}"
        ) from None
    if not table:
        raise BadInput(f"The {what} {path} is empty. Write lines like {example}")
    return table


def read_table(path: str | Path, what: str, example: str) -> dict[str, list[str]]:
    return _texts(read_toml(path, what, example), f"the {what} {path}", example)


def load_hints(hints: Hints | None, turns: int) -> list[Hint]:
    """Hints from a file, or from a mapping of turn to thought, in order of turn."""
    if hints is None:
        return []
    if isinstance(hints, dict):
        _refuse_split_hints(hints)
        table = _texts(hints, "hints", _INLINE_EXAMPLE)
    else:
        table = read_table(hints, "hints file", '12 = "The thought to add."')
    for turn in table:
        if not (turn.isdecimal() and len(turn) < 10 and 1 <= int(turn) <= turns):
            raise BadInput(f"Bad hints: {turn[:40]!r} is not a turn from 1 to {turns}.")
    found = [Hint(turn=int(turn), text=text) for turn, texts in table.items() for text in texts]
    return sorted(found, key=lambda hint: hint.turn)


def _refuse_split_hints(hints: dict[Any, Any]) -> None:
    """Inspect reads `-T` as YAML, where what follows a bare comma is a key with no value."""
    for key, value in hints.items():
        if value is None and not re.fullmatch(r"\d+", str(key)):
            raise BadInput(
                f"Bad hints: {str(key)[:40]!r} has no turn. A comma ends a hint unless the hint "
                f"is in double quotes, as in {_INLINE_EXAMPLE}"
            )
    # What follows a bare # is a comment, and only the command line still shows that it was there.
    typed = next((word for word in sys.argv if word.removeprefix("-T").startswith("hints=")), "")
    if typed.count("#") > str(hints).count("#"):
        raise BadInput(
            "Bad hints: a # ends a hint unless the hint is in double quotes, "
            f"as in {_INLINE_EXAMPLE}"
        )


def _texts(table: dict[Any, Any], where: str, example: str) -> dict[str, list[str]]:
    checked = {}
    for key, value in table.items():
        texts = value if isinstance(value, list) else [value]
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
            raise BadInput(f"In {where}, {key!r} needs a text in quotes, as in {example}")
        checked[str(key)] = [text.strip() for text in texts]
    return checked
