"""A game in progress, kept as its choices: with the seed, they give back everything else."""

import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

from wtd_eval.core.formats import Format
from wtd_eval.core.inputs import BadInput, read_text

MAX_BYTES = 1_000_000_000

_ADVICE = "It was left as it is. Move it away to start that game afresh."


class Save(BaseModel, frozen=True):
    format: Literal[2] = 2
    rules_version: int | None
    name: str
    task: str
    options: dict[str, bool | int | str] = {}
    seed: int
    id: str = Field(default_factory=lambda: secrets.token_hex(8), pattern=r"^[0-9a-f]{1,32}$")
    """With `started`, it names the log, so a game can be logged only once."""
    started: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    replies: tuple[str | None, ...] = ()
    """None stands for a call of a tool that only looked."""

    def then(self, reply: str | None) -> "Save":
        return self.model_copy(update={"replies": (*self.replies, reply)})


_FORMAT = Format(Save, {1: lambda fields: fields | {"task": fields["difficulty"]}})


def read_save(path: Path) -> Save:
    return _FORMAT.read(read_text(path, "save", MAX_BYTES), f"The save {path}", _ADVICE)


def refusal(path: Path, complaint: str) -> BadInput:
    return BadInput(f"The save {path} {complaint}. {_ADVICE}")
