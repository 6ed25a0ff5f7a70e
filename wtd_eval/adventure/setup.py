"""All that defines a run of an adventure except its seed."""

import json
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from wtd_eval.adventure.achievements import Achievements, load_achievements
from wtd_eval.adventure.prompts import Template, load_template
from wtd_eval.adventure.storyfile import Story, load_story
from wtd_eval.adventure.tables import Hint, Hints, load_hints
from wtd_eval.core import setup as core
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.setup import Identity, Named

MAX_TURNS = 5000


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

    @property
    def template(self) -> Template:
        return Template(self.prompt, self.prompt_text)

    @property
    def goals(self) -> Achievements:
        return Achievements(self.achievement_texts)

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
        }

    @property
    def detail(self) -> str:
        goals, hints = self.achievements_sha256, self._hints_sha256
        details = [
            f"story {self.story_sha256[:8]}",
            f"achievements {goals[:8]}" if goals else "the game's own score",
            f"turn limit {self.turns:,}",
            f"hints {hints[:8]}" if hints else "no hints",
        ]
        return ", ".join(details)

    @property
    def asked(self) -> Named:
        return Named(self.prompt_sha256, self.prompt)

    def columns(self) -> dict[str, Any]:
        return self.model_dump(exclude={"story_path", "prompt_text", "achievement_texts"})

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
    story: str | None, turns: int, prompt: str, achievements: str | None, hints: Hints | None
) -> Setup:
    """Make a setup from the task's options, reading and checking every file that they name."""
    if type(turns) is not int or not 1 <= turns <= MAX_TURNS:
        raise BadInput(f"Bad turns: {turns!r} is not a whole number from 1 to {MAX_TURNS:,}.")
    loaded = load_story(None if story is None else _path(story))
    template = load_template(_path(prompt))
    goals = load_achievements(None if achievements is None else _path(achievements), loaded)
    return Setup(
        story=loaded.name,
        story_sha256=loaded.sha256,
        story_path=None if story is None else str(Path(_path(story)).expanduser().absolute()),
        prompt=template.name,
        prompt_sha256=template.sha256,
        prompt_text=template.text,
        achievements=list(goals.texts),
        achievements_sha256=goals.sha256,
        achievement_texts=goals.texts,
        turns=turns,
        hints=load_hints(
            hints if hints is None or isinstance(hints, dict) else _path(hints), turns
        ),
    )


@lru_cache(maxsize=64)
def _open_story(path: str | None, expected_sha256: str) -> Story:
    story = load_story(path)
    if story.sha256 != expected_sha256:
        raise BadInput(f"The story {path} has changed since the task was created.")
    return story


def _path(value: object) -> str:
    """`-T` turns a name with a comma into a list, and one like `905` into a number."""
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
