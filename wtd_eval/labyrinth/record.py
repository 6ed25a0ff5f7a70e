"""What a log keeps of a run: enough to replay and report it without the engine.

Every later release must read it whole. So a new field needs a default, and any other change needs
a new format number and a migration. Rooms are numbered from 0 to 99 in reading order.
"""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from wtd_eval.core.messages import Message, Section, text_of
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.prompt.log import log_parts
from wtd_eval.labyrinth.reach import Reach
from wtd_eval.labyrinth.setup import Setup


class Layout(BaseModel):
    """The labyrinth before the first turn."""

    doorways: list[str]
    """For each room, the initials of its doorways, as in "nsw"."""
    regions: list[str]
    entrance: int
    plinth: int
    lair: int
    hazards: dict[int, str]


class Truth(BaseModel):
    """The labyrinth at one moment."""

    room: int
    thing: int
    tier: int
    heart: int | None
    """None while it is carried."""
    scent: dict[int, float]
    creatures: dict[int, str]
    flasks: list[int]
    harmless: list[int]
    """Hazards disarmed or spent."""
    looked_into: list[int]
    oil: float


@dataclass
class Exchange:
    """One request, and what came of it."""

    kind: Literal["decision", "correction", "coin"]
    sections: tuple[Section, ...]
    """The request's last message. Of a turn message, this is just what follows the log."""
    follows: str = ""
    """The previous reply, as a correction's or a coin's request repeated it."""
    reply: Reply | None = None
    """None if the run stopped first."""
    read_as: int | Literal["flip", "pass"] | None = None
    """A number from the list, or a call. None for a bad reply or an unclear coin."""

    @property
    def prompt(self) -> str:
        return text_of(self.sections)


class Verdicts(BaseModel):
    """What the judge of blunders made of one decision."""

    chances: list[str] = []
    """The blunders that were there to be made."""
    blunders: list[str] = []


class Decision(BaseModel):
    turn: int
    log_length: int
    """How many of the log's entries the turn message began with."""
    truth: Truth
    """Before the action."""
    exchanges: list[Exchange]
    action: str | None = None
    """The chosen line of the list, without its number."""
    verb: str | None = None
    verdicts: Verdicts | None = None
    """Only the first release stored them. They stand if the run cannot be judged anew."""


class RunRecord(BaseModel):
    format: Literal[2] = 2
    setup: Setup
    seed: int
    epoch: int
    system: str
    log: list[Section]
    """The log's entries, once each. The last of a finished run was never sent."""
    layout: Layout
    decisions: list[Decision]
    truth: Truth
    """At the end."""
    reach: Reach
    """Its ending is None if the run is unfinished."""
    unfinished: str | None = None
    """Why, if it is."""

    def request(self, decision: int, exchange: int = 0) -> list[Message]:
        """A request exactly as it was sent."""
        sent = self.decisions[decision]
        log = log_parts(self.log[: sent.log_length])
        return messages_of(self.system, log, sent.exchanges[: exchange + 1])


def messages_of(system: str, log: list[str], exchanges: list[Exchange]) -> list[Message]:
    """The request that the last of a decision's exchanges makes."""
    messages = [Message("system", (system,)), Message("user", (*log, exchanges[0].prompt))]
    for exchange in exchanges[1:]:
        messages += [Message("assistant", (exchange.follows,)), Message("user", (exchange.prompt,))]
    return messages
