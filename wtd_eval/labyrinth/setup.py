"""All that defines a run of the labyrinth except its seed."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from wtd_eval.core import setup as core
from wtd_eval.core.setup import Identity, Named
from wtd_eval.labyrinth.game import State
from wtd_eval.labyrinth.game.engine import start
from wtd_eval.labyrinth.game.generator import generate
from wtd_eval.labyrinth.game.rules import DIFFICULTIES, RULES_VERSION, Difficulty, difficulty_named
from wtd_eval.labyrinth.prompt.rulebook import rulebook
from wtd_eval.labyrinth.prompt.wording import Condition, Texts, Wording, load_wording

_CONDITIONS = {Condition.BASELINE: "number only", Condition.REASONING: "reasoning"}
_COLUMNS = {"difficulty", "condition", "rules_version", "wording_name", "wording_hash"}


class Setup(core.Setup, frozen=True):
    game = "labyrinth"

    difficulty: Difficulty
    condition: Condition
    wording: Wording
    rules_version: int = RULES_VERSION

    @property
    def texts(self) -> Texts:
        """The system message, and the other texts that frame the game."""
        return _texts(self)

    def new_game(self, seed: int, epoch: int = 1) -> State:
        return start(generate(seed, self.difficulty), self.difficulty, seed, epoch)

    @property
    def label(self) -> str:
        return self.difficulty.name.title()

    @property
    def same_game(self) -> Identity:
        name = self.difficulty.name
        if self.difficulty != DIFFICULTIES.get(name):
            name += f" #{sha256(repr(self.difficulty).encode()).hexdigest()[:8]}"
        return {"difficulty": name, "rules_version": self.rules_version}

    @property
    def identity(self) -> Identity:
        return self.same_game | {"wording_hash": self.wording.hash}

    @property
    def detail(self) -> str:
        return f"wording {self.wording.name} ({self.wording.hash[:8]}), rules {self.rules_version}"

    @property
    def asked(self) -> Named:
        return Named(self.condition.value, _CONDITIONS[self.condition])

    def columns(self) -> dict[str, Any]:
        return {
            "difficulty": self.difficulty.name,
            "condition": self.condition.value,
            "rules_version": self.rules_version,
            "wording_name": self.wording.name,
            "wording_hash": self.wording.hash,
        }

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, Any]) -> Self | None:
        if "game" in metadata or not metadata.keys() >= _COLUMNS:
            return super().from_metadata(metadata)
        # The first release stored only the columns.
        return cls(
            difficulty=difficulty_named(metadata["difficulty"]),
            condition=metadata["condition"],
            wording=Wording(name=metadata["wording_name"], hash=metadata["wording_hash"]),
            rules_version=metadata["rules_version"],
        )


def load_setup(
    difficulty: str | Difficulty = "stirring",
    condition: Condition = Condition.BASELINE,
    wording: str | Path | None = None,
) -> Setup:
    """Make a setup from options as a user gives them. This reads the wording's file, if any."""
    if isinstance(difficulty, str):
        difficulty = difficulty_named(difficulty)
    return Setup(
        difficulty=difficulty, condition=condition, wording=load_wording(difficulty, wording)
    )


@lru_cache(maxsize=64)
def _texts(setup: Setup) -> Texts:
    return setup.wording.texts(setup.condition, rulebook(setup.difficulty))
