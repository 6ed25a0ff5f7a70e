"""The TOML files that users write for a story: its achievements, hints and catalogue entry."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from wtd_eval.core.inputs import BadInput, parse_toml, read_text

Table = TypeVar("Table")

ONE_OR_MORE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Texts = Annotated[
    list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]], ONE_OR_MORE
]
SomeTexts = Annotated[Texts, Field(min_length=1)]
Hints = str | dict[int, str] | dict[str, str]

NAMED_TEXTS = TypeAdapter(dict[str, SomeTexts])
_INLINE_EXAMPLE = """hints='{12: "The thought to add."}'"""


class Hint(BaseModel, frozen=True):
    """A thought added to the end of the scratchpad that is sent on this turn."""

    turn: int
    text: str


def read_table(path: str | Path, what: str, shape: TypeAdapter[Table], example: str) -> Table:
    """A TOML file of this shape. `what` names it in errors, which end with the example."""
    text, advice = read_text(path, what), f"Write lines like {example}, in straight quotes."
    try:
        table = parse_toml(text)
    except ValueError as error:
        raise BadInput(f"The {what} {path} is not TOML: {error}. {advice}") from None
    if not table:
        raise BadInput(f"The {what} {path} is empty. {advice}")
    return _validated(table, shape, f"the {what} {path}", advice)


def load_hints(hints: Hints | None, turns: int) -> list[Hint]:
    """Hints from a file, or from a mapping of turn to thought, in order of turn."""
    if hints is None:
        return []
    if isinstance(hints, dict):
        _refuse_split_hints(hints)
        named = {str(turn): texts for turn, texts in hints.items()}
        table = _validated(named, NAMED_TEXTS, "hints", f"Write {_INLINE_EXAMPLE}")
    else:
        table = read_table(hints, "hints file", NAMED_TEXTS, '12 = "The thought to add."')
    for turn in table:
        if not (turn.isdecimal() and len(turn) < 10 and 1 <= int(turn) <= turns):
            raise BadInput(f"Bad hints: {turn[:40]!r} is not a turn from 1 to {turns}.")
    found = [Hint(turn=int(turn), text=text) for turn, texts in table.items() for text in texts]
    return sorted(found, key=lambda hint: hint.turn)


def _validated(table: object, shape: TypeAdapter[Table], source: str, advice: str) -> Table:
    try:
        return shape.validate_python(table)
    except ValidationError as error:
        flaw = error.errors()[0]
        keys = [repr(key[:80]) for key in flaw["loc"] if isinstance(key, str) and key != "[key]"]
        complaint = flaw["msg"].removeprefix("Value error, ")
        raise BadInput(f"In {source}, at {'.'.join(keys)}: {complaint}. {advice}") from None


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
