"""All that defines a run of an adventure except its seed."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field

from wtd_eval.adventure.achievements import Achievements, load_achievements
from wtd_eval.adventure.catalogue import Facts, look_up
from wtd_eval.adventure.prompts import Memory, Template, load_template
from wtd_eval.adventure.storyfile import BUNDLED_SHA256, Story, load_story
from wtd_eval.adventure.tables import Hint, Hints, load_hints
from wtd_eval.core import setup as core
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.setup import Identity, Named

MAX_TURNS = 5000


class Member(BaseModel, frozen=True):
    """One story of a suite."""

    name: str
    sha256: str


class Setup(core.Setup, frozen=True):
    """Names are for people, and hashes decide what is the same."""

    game = "adventure"

    story: str
    story_sha256: str
    prompt: str
    prompt_sha256: str
    achievements: list[str]
    """Their names, in the file's order. Empty when the game's own score is the score."""
    achievements_sha256: str | None = None
    turns: int
    hints: list[Hint] = Field(default_factory=list)
    # The first release stored none of these, so its runs can be read but not played again.
    story_path: str | None = None
    """None for the bundled story."""
    prompt_text: str = ""
    achievement_texts: dict[str, list[str]] = Field(default_factory=dict)
    facts: Facts = Facts()
    memory: Memory = "scratchpad"
    stories: list[Member] = Field(default_factory=list)
    """Empty except in a suite's task, where each sample carries one story's own setup."""
    left_out: dict[str, str] = Field(default_factory=dict)
    """The files of a suite that could not be played, each with the reason."""

    @property
    def template(self) -> Template:
        return Template(self.prompt, self.prompt_text)

    @property
    def goals(self) -> Achievements:
        return Achievements(self.achievement_texts)

    @property
    def knows_victory(self) -> bool:
        """Whether the story's winning words are known, so that any other ending is a loss."""
        return bool(self.facts.victory) or self.story_sha256 == BUNDLED_SHA256

    def open_story(self) -> Story:
        return _open_story(self.story_path, self.story_sha256)

    def hints_for(self, turn: int) -> list[str]:
        return [hint.text for hint in self.hints if hint.turn == turn]

    @property
    def label(self) -> str:
        return self.story

    @property
    def same_game(self) -> Identity:
        return {"story_sha256": self.story_sha256}

    @property
    def identity(self) -> Identity:
        return self.same_game | {
            "achievements_sha256": self.achievements_sha256,
            "turns": self.turns,
            "hints_sha256": self._hints_sha256,
            **({"facts_sha256": self.facts.sha256} if self.facts.sha256 else {}),
        }

    @property
    def detail(self) -> str:
        goals, hints = self.achievements_sha256, self._hints_sha256
        scored_by = "scoring" if self.stories else "achievements"
        details = [
            f"{'suite' if self.stories else 'story'} {self.story_sha256[:8]}",
            f"{scored_by} {goals[:8]}" if goals else "the game's own score",
            *([f"catalogue entry {self.facts.sha256[:8]}"] if self.facts.sha256 else []),
            f"turn limit {self.turns:,}",
            f"hints {hints[:8]}" if hints else "no hints",
        ]
        return ", ".join(details)

    @property
    def asked(self) -> Named:
        if self.memory == "scratchpad":
            return Named(self.prompt_sha256, self.prompt)
        names = {"transcript": "whole transcript", 1: "last turn"}
        memory = names.get(self.memory, f"last {self.memory} turns")
        return Named(f"{self.prompt_sha256}:{self.memory}", f"{self.prompt}, {memory}")

    def columns(self) -> dict[str, Any]:
        long = {"story_path", "prompt_text", "achievement_texts", "facts", "stories", "left_out"}
        return self.model_dump(exclude=long)

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, Any]) -> Self | None:
        if "game" in metadata or not metadata.keys() >= {"story_sha256", "prompt_sha256"}:
            return super().from_metadata(metadata)
        return cls.model_validate(metadata)  # The first release stored only the columns.

    @property
    def _hints_sha256(self) -> str | None:
        hints = json.dumps([hint.model_dump() for hint in self.hints], sort_keys=True)
        return sha256(hints.encode()).hexdigest() if self.hints else None


def load_setup(
    story: str | Sequence[str] | None,
    turns: int,
    prompt: str,
    achievements: str | None,
    hints: Hints | None,
    memory: str | int = "scratchpad",
    catalogue: str | None = None,
) -> Setup:
    """Make one story's setup from the task's options, reading every file that they name."""
    if type(turns) is not int or not 1 <= turns <= MAX_TURNS:
        raise BadInput(f"Bad turns: {turns!r} is not a whole number from 1 to {MAX_TURNS:,}.")
    remembered = _memory(memory)
    file = None if story is None else Path(as_path(story)).expanduser()
    loaded = load_story(file)
    template = load_template(as_path(prompt), remembered)
    catalogue = None if catalogue is None else as_path(catalogue)
    hints = hints if hints is None or isinstance(hints, dict) else as_path(hints)
    if achievements is not None:
        achievements = as_path(achievements)
    elif file:
        achievements = _achievements_beside(file, but_not=[catalogue, hints])
    goals = load_achievements(achievements, loaded, catalogue)
    return Setup(
        story=loaded.name,
        story_sha256=loaded.sha256,
        story_path=str(file.absolute()) if file else None,
        prompt=template.name,
        prompt_sha256=template.sha256,
        prompt_text=template.text,
        achievements=list(goals.texts),
        achievements_sha256=goals.sha256,
        achievement_texts=goals.texts,
        turns=turns,
        hints=load_hints(hints, turns),
        facts=look_up(loaded, catalogue).facts,
        memory=remembered,
    )


def as_path(value: object) -> str:
    """`-T` turns a name with a comma into a list, and one like `905` into a number."""
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _memory(value: object) -> Memory:
    word = str(value).strip().lower()
    if word in ("scratchpad", "transcript"):
        return "scratchpad" if word == "scratchpad" else "transcript"
    if re.fullmatch(r"[0-9]{1,9}", word) and 1 <= int(word) <= MAX_TURNS:
        return int(word)
    raise BadInput(
        f"Bad memory: {word[:40]!r} is not scratchpad, transcript, or a number of turns from 1 "
        f"to {MAX_TURNS:,}."
    )


def _achievements_beside(story: Path, but_not: list[object]) -> str | None:
    """`zork1.achievements.toml` or `zork1.toml`, unless that file was given for another use."""
    taken = {Path(each).expanduser().resolve() for each in but_not if isinstance(each, str)}
    files = (story.with_suffix(suffix) for suffix in (".achievements.toml", ".toml"))
    return next(
        (str(file) for file in files if file.is_file() and file.resolve() not in taken), None
    )


@lru_cache(maxsize=64)
def _open_story(path: str | None, expected_sha256: str) -> Story:
    story = load_story(path)
    if story.sha256 != expected_sha256:
        raise BadInput(f"The story {path} has changed since the task was created.")
    return story
