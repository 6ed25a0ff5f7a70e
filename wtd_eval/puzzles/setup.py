"""All that defines a batch of puzzles except its seeds."""

from collections.abc import Iterable
from typing import Any

from wtd_eval.core import setup as core
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.setup import Identity, Named
from wtd_eval.labyrinth import setup as labyrinth
from wtd_eval.labyrinth.game.rules import RULES_VERSION
from wtd_eval.labyrinth.options import flag, one_of, whole_number
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.puzzles.skills import LEVELS, Skill, kind_of

PUZZLES_VERSION = 1
"""Raised by any change to any seed's puzzle."""


class Setup(core.Setup, frozen=True):
    game = "puzzles"

    condition: Condition
    wording_hash: str
    """Of the game's own messages."""
    rules_version: int = RULES_VERSION
    puzzles_version: int = PUZZLES_VERSION
    skill: Skill | None = None
    """The one skill that the batch keeps, if not all. Like `level`, it changes no puzzle."""
    level: int | None = None
    system_role: bool = True
    """If false, the system message is sent as the start of the user message."""

    def among(self, seeds: Iterable[int]) -> list[int]:
        """The seeds whose puzzles have this setup's skill and level."""
        kinds = ((seed, *kind_of(seed)) for seed in seeds)
        kept = [
            seed
            for seed, skill, level in kinds
            if self.skill in (None, skill) and self.level in (None, level)
        ]
        if not kept:
            raise BadInput(
                f"None of these seeds gives a puzzle of {self._share}. "
                "Any 15 seeds in a row hold each skill at each level."
            )
        return kept

    @property
    def label(self) -> str:
        return ", ".join(filter(None, ["Puzzles", self._share, self.variation]))

    @property
    def variation(self) -> str:
        return "" if self.system_role else "no system role"

    @property
    def same_game(self) -> Identity:
        return {"puzzles_version": self.puzzles_version, "rules_version": self.rules_version}

    @property
    def identity(self) -> Identity:
        """A score on one skill or level must not be ranked against a score on all."""
        return self.same_game | self.model_dump(
            include={"wording_hash", "skill", "level", "system_role"}
        )

    @property
    def detail(self) -> str:
        return (
            f"puzzles {self.puzzles_version}, wording {self.wording_hash[:8]}, "
            f"rules {self.rules_version}"
        )

    @property
    def asked(self) -> Named:
        return labyrinth.load_setup(condition=self.condition).asked

    def columns(self) -> dict[str, Any]:
        return {"condition": self.condition.value, "puzzles_version": self.puzzles_version}

    @property
    def _share(self) -> str:
        level = f"level {self.level}" if self.level else None
        return ", ".join(filter(None, [self.skill, level]))


def load_setup(
    condition: Condition | str = Condition.BASELINE,
    skill: object = None,
    level: object = None,
    system_role: object = True,
) -> Setup:
    """Make a setup from options as a user gives them."""
    game = labyrinth.load_setup(condition=condition)
    return Setup(
        condition=game.condition,
        wording_hash=game.wording.hash,
        skill=None if skill is None else one_of("skill", skill, list(Skill)),
        level=None if level is None else whole_number("level", level, LEVELS[0], LEVELS[-1]),
        system_role=flag("system_role", system_role),
    )
