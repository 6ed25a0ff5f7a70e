"""The rows of an export: one for each request, with its reply as the last message."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from wtd_eval.core.exporting import Dialogue

Chat = list[dict[str, Any]]
Row = dict[str, Any]


class Exchange(NamedTuple):
    """The part of a row that differs within a run."""

    messages: Chat
    reasoning: str
    turn: int
    kind: str
    usable: bool


class Episode(NamedTuple):
    """A run that is ready to be written."""

    dialogue: Dialogue
    epoch: int
    player: str
    exchanges: Iterable[Exchange]

    def rows(self) -> Iterator[Row]:
        """Users keep these, so keys are only ever added. No value is null, which upsets Arrow."""
        run = {
            "seed": self.dialogue.seed,
            "epoch": self.epoch,
            "outcome": self.dialogue.outcome,
            "game": self.dialogue.game,
            "player": self.player,
        }
        return (exchange._asdict() | run for exchange in self.exchanges)


Job = Callable[[], Iterable[Episode]]
"""A few runs' worth of work, which can be sent to another process."""

RUNS_PER_JOB = 4


class Source(NamedTuple):
    jobs: Iterable[Job]
    size: int
    """How many jobs there are."""


def requests_in(dialogue: Dialogue) -> Iterator[Exchange]:
    for each in dialogue.requests:
        messages = [{"role": sent.role, "content": sent.text} for sent in each.request]
        messages.append({"role": "assistant", "content": each.reply.text})
        yield Exchange(messages, each.reply.reasoning, each.turn, each.kind, each.usable)
