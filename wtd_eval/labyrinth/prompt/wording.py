"""The texts that frame the game: ours, the published ones, or a user's own."""

import json
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from wtd_eval.core.formats import Damaged, Format
from wtd_eval.core.inputs import BadInput, parse_toml, read_text
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.prompt import published
from wtd_eval.labyrinth.prompt.rulebook import USUAL, Telling, rulebook
from wtd_eval.labyrinth.prompt.vocabulary import counted

Text = Annotated[str, StringConstraints(pattern=r"\S")]


class Condition(StrEnum):
    BASELINE = auto()
    """The reply is a number and nothing else."""
    REASONING = auto()
    """The reply reasons first, and its last line is read."""


@dataclass(frozen=True)
class Texts:
    """One condition's share of a wording."""

    system: str
    closing: str
    correction: str
    coin_odds: str
    coin_closing: str

    def correction_for(self, actions: int) -> str:
        return self.correction.replace("{n}", str(actions))

    def coin_lines(self, fortune: int) -> str:
        lines = f"{self.coin_odds}\n{self.coin_closing}"
        return lines.replace("{fortune}", counted(fortune, "Fortune point"))


class _Overrides(BaseModel, extra="forbid", frozen=True):
    system: Text | None = None
    closing: Text | None = None
    correction: Text | None = None
    coin_odds: Text | None = None
    coin_closing: Text | None = None


class WordingFile(_Overrides, frozen=True):
    """A wording file. A text outside the two tables stands for both conditions."""

    format: Literal[1] = 1
    name: Text | None = None
    baseline: _Overrides = _Overrides()
    reasoning: _Overrides = _Overrides()

    def texts_for(self, condition: Condition) -> dict[str, str]:
        shared = self.model_dump(include=set(_Overrides.model_fields), exclude_none=True)
        table: _Overrides = getattr(self, condition)
        return shared | table.model_dump(exclude_none=True)


class Wording(BaseModel, frozen=True):
    """Our texts, under whatever a user's file overrides."""

    name: str
    hash: str
    """Of every text that the base game sends, in both conditions, and not of their file."""
    overrides: WordingFile | None = None
    """Logs of the first release do not hold them."""

    def texts(self, condition: Condition, rules: Difficulty, telling: Telling = USUAL) -> Texts:
        return _texts(self.overrides, condition, rulebook(rules, telling))

    @property
    def is_published(self) -> bool:
        if self.overrides is None:
            return self.name == "published"
        return published.is_the_note(self.overrides.model_dump(exclude_defaults=True))

    @property
    def label(self) -> str:
        """A few words that tell it from any other wording. Ours needs none."""
        if self.overrides is None and self.name == "ours":
            return ""
        if self.is_published:
            return "published wording"
        return f"wording {self.name} #{self.hash[:6]}"


def load_wording(difficulty: Difficulty, path: str | Path | None = None) -> Wording:
    """The file is the published note as text, or TOML. With no file, the wording is ours."""
    overrides = None if path is None else _read(str(path), difficulty)
    sent = {each: vars(_texts(overrides, each, rulebook(difficulty))) for each in Condition}
    return Wording(
        name=(overrides or _ours()).name or Path(str(path)).stem,
        hash=sha256(json.dumps(sent, sort_keys=True).encode()).hexdigest(),
        overrides=overrides,
    )


def _texts(overrides: WordingFile | None, condition: Condition, rulebook: str) -> Texts:
    texts = _ours().texts_for(condition) | (overrides.texts_for(condition) if overrides else {})
    return Texts(**texts | {"system": texts["system"].replace("{rulebook}", rulebook)})


@cache
def _ours() -> WordingFile:
    text = files(__package__).joinpath("wording.toml").read_text(encoding="utf-8")
    return WordingFile(**parse_toml(text))


def _read(path: str | Path, difficulty: Difficulty) -> WordingFile:
    text = read_text(path, "wording file")
    try:
        table = parse_toml(text)
    except ValueError as error:
        if not published.looks_like_the_note(text):
            raise BadInput(
                f"The wording file {path} is neither the published note nor valid TOML: {error}"
            ) from None
        table = published.read_note(text, path, difficulty)
    try:
        file = Format(WordingFile).read(_lowered(table, path), f"The wording file {path}")
    except Damaged as error:
        if not error.cause:
            raise
        raise BadInput(f"The wording file {path} {_complaint(error.cause)}") from None
    if not any(file.texts_for(condition) for condition in Condition):
        raise BadInput(f"The wording file {path} overrides no text.")
    return file


def _lowered(table: dict[str, Any], path: str | Path, depth: int = 1) -> dict[str, Any]:
    lowered = {
        key.lower(): _lowered(value, path, 0) if depth and isinstance(value, dict) else value
        for key, value in table.items()
    }
    if len(lowered) < len(table):
        raise BadInput(f"The wording file {path} has one key twice, in different letter cases.")
    return lowered


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    key = repr(".".join(map(str, first["loc"]))[:80])
    if first["type"] == "extra_forbidden":
        return (
            f"has the unknown key {key}. The texts are {', '.join(_Overrides.model_fields)}, "
            "at the top or under [baseline] or [reasoning]."
        )
    wanted = "a table" if first["type"] == "model_type" else "some text, in quotes"
    return f"needs {wanted} for {key}."
