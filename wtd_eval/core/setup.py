"""What the setups of all games have in common."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel

Identity = dict[str, str | int | None]


class Named(NamedTuple):
    """Something that is told apart by its key, and shown to people by its name."""

    key: str
    name: str


class Setup(BaseModel, frozen=True):
    """All that defines a run except its seed. Logs store it, so a new field needs a default."""

    game: ClassVar[str]
    """The name of its `GameSpec`."""

    @property
    @abstractmethod
    def label(self) -> str:
        """A title for people, such as "Stirring, no map"."""

    @property
    @abstractmethod
    def same_game(self) -> Identity:
        """Where this is equal, a seed is the same game, so two runs of it may be paired."""

    @property
    def identity(self) -> Identity:
        """Where this is equal, runs may stand in one table. It includes `same_game`."""
        return self.same_game

    @property
    def variation(self) -> str:
        """How this differs from the base game, such as "no map". The base game has none."""
        return ""

    @property
    def detail(self) -> str:
        """The `identity` in a few words, for the line under a title."""
        return ""

    @property
    def asked(self) -> Named:
        """How the player is asked. Each way gets a row of its own in the same table."""
        return Named("", "")

    def columns(self) -> dict[str, Any]:
        """A few plain values, by which Inspect's viewer and data frames can sort and filter."""
        return {}

    def as_metadata(self) -> dict[str, Any]:
        """The setup as a task or a sample carries it. One JSON text is quick for Inspect to log."""
        return {"game": self.game, **self.columns(), "setup": self.model_dump_json()}

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, Any]) -> Self | None:
        """The setup that a task or a sample carries, or None if it is not of this game."""
        if metadata.get("game") != cls.game or "setup" not in metadata:
            return None
        return cls.model_validate_json(metadata["setup"])
