"""Achievements: names, each with the game text that earns it. The model never sees them."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wtd_eval.adventure.storyfile import BUNDLED, Story, load_story
from wtd_eval.adventure.tables import read_table
from wtd_eval.core.inputs import BadInput

MAX_ACHIEVEMENTS = 100
"""The turn of each must fit in a sample's summary."""

_STRAIGHT = str.maketrans("\u2018’“”", "''\"\"")


@dataclass(frozen=True)
class Achievements:
    texts: dict[str, list[str]]
    """By name. Any one of a name's texts earns it."""

    @property
    def sha256(self) -> str | None:
        """Of the content, so that comments and line ends make no difference."""
        return hashlib.sha256(json.dumps(self.texts).encode()).hexdigest() if self.texts else None

    def shown_in(self, output: str, typed: Sequence[str] = ()) -> list[str]:
        """The names whose text the story itself has printed, given all the lines typed so far."""
        said, commands = _flat(output), _words(" ".join(typed))
        latest = _words(next((line for line in reversed(typed) if line.strip()), ""))
        return [
            name
            for name, texts in self.texts.items()
            if any(_is_said(_flat(text), said, commands, latest) for text in texts)
        ]


def load_achievements(path: str | Path | None, story: Story) -> Achievements:
    """Those in this file. With no file, the bundled story has its own and any other has none."""
    if path is None:
        if story.sha256 != load_story().sha256:
            return Achievements({})
        path = BUNDLED.with_name("achievements.toml")
    texts = read_table(path, "achievements file", '"Opened the box" = "The lid flies up"')
    if len(texts) > MAX_ACHIEVEMENTS:
        raise BadInput(f"The achievements file {path} has more than {MAX_ACHIEVEMENTS} names.")
    return Achievements(texts)


def _is_said(text: str, said: str, commands: str, latest: str) -> bool:
    whole_words = rf"(?<!\w(?=\w)){re.escape(text)}(?!(?<=\w)\w)"
    found: list[str] = re.findall(whole_words, said, re.IGNORECASE)
    if _words(text) not in commands:
        return bool(found)
    # The player has typed these words, and a story can repeat them, now or many turns later.
    # But they were typed in lower case, so an echo is all in lower case, or else all shouted.
    # An echo of the latest command may also begin a sentence, and gain a capital from that.
    if _words(text) in latest:
        found = [match for match in found if not match[1:].islower()]
    return any(not match.islower() and not _shouted(match, text) for match in found)


def _shouted(match: str, text: str) -> bool:
    return match == match.upper() and not (match == text and text.isupper())


def _flat(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).split())


def _words(text: str) -> str:
    """Padded with spaces, so that only whole words match."""
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
