"""The texts that frame the game: ours, the published ones, or a user's own."""

import json
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from wtd_eval.core.inputs import BadInput, parse_toml, read_text
from wtd_eval.labyrinth.game.rules import Difficulty
from wtd_eval.labyrinth.prompt import published
from wtd_eval.labyrinth.prompt.rulebook import rulebook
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


@dataclass(frozen=True)
class Wording:
    name: str
    texts: dict[Condition, Texts]

    @cached_property
    def hash(self) -> str:
        """Of every text as it is sent, in both conditions, and not of the file that held them."""
        texts = {condition: vars(texts) for condition, texts in self.texts.items()}
        return sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()


class _Overrides(BaseModel, extra="forbid"):
    system: Text | None = None
    closing: Text | None = None
    correction: Text | None = None
    coin_odds: Text | None = None
    coin_closing: Text | None = None


class _File(_Overrides):
    """A wording file. A text outside the two tables stands for both conditions."""

    format: Literal[1] = 1
    name: Text | None = None
    baseline: _Overrides = _Overrides()
    reasoning: _Overrides = _Overrides()

    def texts_for(self, condition: Condition) -> dict[str, str]:
        shared = self.model_dump(include=set(_Overrides.model_fields), exclude_none=True)
        table: _Overrides = getattr(self, condition)
        return shared | table.model_dump(exclude_none=True)


def load_wording(difficulty: Difficulty, path: str | Path | None = None) -> Wording:
    """Ours, under whatever the file overrides: the published note as text, or TOML."""
    ours = files("wtd_eval.labyrinth.prompt").joinpath("wording.toml").read_text(encoding="utf-8")
    layers = [_File(**parse_toml(ours))]
    if path is not None:
        layers.append(_read(path, difficulty))
    texts = {}
    for condition in Condition:
        merged = {key: text for layer in layers for key, text in layer.texts_for(condition).items()}
        merged["system"] = merged["system"].replace("{rulebook}", rulebook(difficulty))
        texts[condition] = Texts(**merged)
    return Wording(layers[-1].name or Path(str(path)).stem, texts)


def _read(path: str | Path, difficulty: Difficulty) -> _File:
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
        file = _File.model_validate(_lowered(table, path))
    except ValidationError as error:
        raise BadInput(f"The wording file {path} {_complaint(error)}") from None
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
    if first["loc"] == ("format",):
        return "has a format that this release cannot read: it reads format = 1."
    wanted = "a table" if first["type"] == "model_type" else "some text, in quotes"
    return f"needs {wanted} for {key}."
