"""The contract between a game and everything else. A new game is a `GameSpec` in `games.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

from wtd_eval.core.exporting import Dialogue
from wtd_eval.core.formats import Format
from wtd_eval.core.messages import Message
from wtd_eval.core.replaying import ReplaySpec
from wtd_eval.core.reply import Reply
from wtd_eval.core.reporting import ReportSpec
from wtd_eval.core.setup import Setup

GameSetup = TypeVar("GameSetup", bound=Setup)
GameRecord = TypeVar("GameRecord", bound=BaseModel)


class Conversation(Protocol):
    """One run. Until it has an `ending`, send `request()` and give the reply to `answer()`."""

    @property
    def ending(self) -> str | None: ...

    @property
    def turn(self) -> int:
        """The turn that the waiting request belongs to."""

    @property
    def played(self) -> int:
        """How many actions have been played out. One may take several requests."""

    def request(self) -> list[Message]: ...

    def answer(self, reply: Reply) -> None: ...

    def record(self, unfinished: str | None = None) -> BaseModel:
        """What has happened so far. `unfinished` says why a run with no ending was stopped."""

    def close(self) -> None:
        """Let go of whatever the run holds, such as a process. It must not block."""


class GameFault(Exception):
    """The game itself broke down, so the run is unfinished. `reason` is what the log calls it."""

    reason = "game error"


class Narration(NamedTuple):
    """One turn, as the transcript in Inspect's viewer tells it."""

    title: str
    markdown: str
    map: str = ""
    """More Markdown, in a box of its own, since the viewer folds a long box away."""


@dataclass(frozen=True)
class Measurement:
    """What one scorer says of one run."""

    value: Mapping[str, float]
    """A figure that the run cannot give is NaN."""
    answer: str | None = None
    explanation: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """A run that is to be in no rate gives the reason under `unfinished`."""


@dataclass(frozen=True)
class Measure(Generic[GameRecord]):
    keys: tuple[str, ...]
    """The keys of its value."""
    judge: Callable[[GameRecord], Measurement]


@dataclass(frozen=True)
class GameSpec(Generic[GameSetup, GameRecord]):
    setup: type[GameSetup]
    start: Callable[[GameSetup, int, int], Conversation]
    """Begins a run, given its setup, seed and epoch."""
    record: Format[GameRecord]
    store_key: str
    """Where a sample's store keeps the record."""
    measures: Mapping[str, Measure[GameRecord]]
    """By the name of the scorer that gives each."""
    report: ReportSpec
    replay: ReplaySpec | None = None
    """None for a game that has no replay page."""
    narrate: Callable[[Any], Narration] | None = None
    """Tells the turn that a conversation has just played."""
    dialogue: Callable[[GameRecord], Dialogue] | None = None
    """Gives a run's requests and replies. None for a game that cannot be exported."""
    blocks: bool = False
    """Whether `start` and `answer` wait on another program, and so need a thread."""

    @property
    def name(self) -> str:
        return self.setup.game

    def verdict(self, record: GameRecord) -> Measurement:
        """What the first measure says of a run, which is how it ended."""
        return next(iter(self.measures.values())).judge(record)

    def record_in(self, store: Mapping[str, Any]) -> GameRecord | None:
        """The record in a sample's store, or None if no run was played."""
        stored = store.get(self.store_key)
        return None if stored is None else self.record.read(stored, "A run's record")


AnyGame = GameSpec[Any, Any]
