"""Achievements and hints share a format: a TOML table whose values are a text or several."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from wtd_eval.core.inputs import BadInput, parse_toml, read_text

Hints = str | dict[int, str] | dict[str, str]


class Hint(BaseModel, frozen=True):
    """A thought added to the end of the scratchpad that is sent on this turn."""

    turn: int
    text: str


def read_table(path: str | Path, what: str, example: str) -> dict[str, list[str]]:
    text = read_text(path, what)
    try:
        table = parse_toml(text)
    except ValueError as error:
        raise BadInput(
            f"The {what} {path} is not TOML: {error}. Write lines like {example}"
        ) from None
    if not table:
        raise BadInput(f"The {what} {path} is empty. Write lines like {example}")
    return _texts(table, f"the {what} {path}", example)


def load_hints(hints: Hints | None, turns: int) -> list[Hint]:
    """Hints from a file, or from a mapping of turn to thought, in order of turn."""
    example = '12 = "The thought to add."'
    if hints is None:
        return []
    if isinstance(hints, dict):
        table = _texts(hints, "hints", "hints='{12: The thought to add.}'")
    else:
        table = read_table(hints, "hints file", example)
    for turn in table:
        if not (turn.isdecimal() and len(turn) < 10 and 1 <= int(turn) <= turns):
            raise BadInput(f"Bad hints: {turn[:40]!r} is not a turn from 1 to {turns}.")
    found = [Hint(turn=int(turn), text=text) for turn, texts in table.items() for text in texts]
    return sorted(found, key=lambda hint: hint.turn)


def _texts(table: dict[Any, Any], where: str, example: str) -> dict[str, list[str]]:
    checked = {}
    for key, value in table.items():
        texts = value if isinstance(value, list) else [value]
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
            raise BadInput(f"In {where}, {key!r} needs a text in quotes, as in {example}")
        checked[str(key)] = [text.strip() for text in texts]
    return checked
