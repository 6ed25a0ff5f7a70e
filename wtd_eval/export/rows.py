"""The rows of an export: one for each request, with its reply as the last message."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypedDict

from wtd_eval.core.exporting import Dialogue


class Row(TypedDict):
    """Users keep these, so keys are only ever added. No value is null, which upsets Arrow."""

    messages: list[dict[str, Any]]
    reasoning: str
    seed: int
    epoch: int
    turn: int
    kind: str
    usable: bool
    outcome: str
    game: str
    player: str


class Run(NamedTuple):
    dialogue: Dialogue
    epoch: int
    player: str
    calls: list[Row] | None = None
    """What the model was really sent, where that is not the game's own requests."""

    def row(
        self, messages: list[dict[str, Any]], reasoning: str, turn: int, kind: str, usable: bool
    ) -> Row:
        return Row(
            messages=messages,
            reasoning=reasoning,
            seed=self.dialogue.seed,
            epoch=self.epoch,
            turn=turn,
            kind=kind,
            usable=usable,
            outcome=self.dialogue.outcome,
            game=self.dialogue.game,
            player=self.player,
        )

    def rows(self) -> Iterator[Row]:
        if self.calls is not None:
            yield from self.calls
            return
        for each in self.dialogue.requests:
            messages = [{"role": sent.role, "content": sent.text} for sent in each.request]
            messages.append({"role": "assistant", "content": each.reply.text})
            yield self.row(messages, each.reply.reasoning, each.turn, each.kind, each.usable)


Job = Callable[[], Iterable[Run]]
"""A few runs' worth of work, which can be sent to another process."""


class Source(NamedTuple):
    jobs: Iterable[Job]
    size: int
    """How many jobs there are."""
