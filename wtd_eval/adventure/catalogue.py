"""Facts about particular stories, for what cannot be read from a story as it is played."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, ValidationError

from wtd_eval.adventure.storyfile import Story
from wtd_eval.adventure.tables import read_toml
from wtd_eval.core.inputs import BadInput

_BUILT_IN = Path(__file__).with_name("catalogue.toml")
_KEY = re.compile(r"\d{1,5}\.[\w-]{6}(?:\.[0-9a-f]{4})?")
_EXAMPLE = '"88.840726" = { victory = "Inside the Barrow" }'

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Wording = Annotated[str, StringConstraints(pattern=r"\S.*\{points\}|\{points\}.*\S")]
_one_or_more = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_Texts = Annotated[list[_Text], _one_or_more]


class Facts(BaseModel, frozen=True, extra="forbid"):
    """What is known of one story. A setup stores it, so a new field needs a default."""

    victory: _Texts = []
    """Any of these texts means that the story is won. No other ending is then taken for a win."""
    max_score: int | None = Field(default=None, gt=0, strict=True)
    score: Annotated[list[_Wording], _one_or_more] = []
    """How the status line or the answer to `score_command` words the score, around `{points}`."""
    score_command: Annotated[
        str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z ]{1,40}$")
    ] = "score"
    rejected: _Texts = []
    """Texts by which the story's parser refuses a command."""

    @property
    def sha256(self) -> str | None:
        stated = self.model_dump_json(exclude_defaults=True)
        return None if stated == "{}" else hashlib.sha256(stated.encode()).hexdigest()


class Entry(Facts, frozen=True):
    title: str = ""
    """Only for whoever reads the file."""
    achievements: dict[str, Annotated[_Texts, Field(min_length=1)]] = {}

    @property
    def facts(self) -> Facts:
        return Facts(**self.model_dump(include=set(Facts.model_fields)))


def look_up(story: Story, users_file: str | Path | None = None) -> Entry:
    """The story's entry. What the user's own file says replaces ours, a field at a time."""
    catalogues = [_built_in(), *([] if users_file is None else [_read(users_file)])]
    keys = [story.release, f"{story.release}.{story.checksum}"]
    entries = (catalogue[key] for catalogue in catalogues for key in keys if key in catalogue)
    return Entry(
        **{name: value for e in entries for name, value in e.model_dump(exclude_unset=True).items()}
    )


@cache
def _built_in() -> dict[str, Entry]:
    return _read(_BUILT_IN)


def _read(path: str | Path) -> dict[str, Entry]:
    entries = {}
    for key, fields in read_toml(path, "catalogue", _EXAMPLE).items():
        if not _KEY.fullmatch(key):
            raise BadInput(
                f"In the catalogue {path}, {key[:40]!r} is not a release and a serial number in "
                f"quotes. Write lines like {_EXAMPLE}"
            )
        try:
            entries[key] = Entry.model_validate(fields)
        except ValidationError as error:
            flaw = error.errors()[0]
            where = f"has a bad {flaw['loc'][0]!r}" if flaw["loc"] else "is not a table"
            raise BadInput(
                f"In the catalogue {path}, the entry {key!r} {where}: {flaw['msg']}. "
                f"The fields are {', '.join(Entry.model_fields)}."
            ) from None
    return entries
