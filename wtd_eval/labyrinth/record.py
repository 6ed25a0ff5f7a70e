"""What a log keeps of a run: enough to replay and report it without the engine.

Every later release must read it whole. So it holds plain text and numbers, a field is never
removed or given a new meaning, and a new field has a default. Rooms run from 0 to 99 in reading
order.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.reach import Reach

STORE_KEY = "wtd_eval:run"
"""It holds the record as one JSON text, since Inspect is slow to log a deep structure."""


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    parts: tuple[str, ...]
    """Of a turn message, all parts but the last will also begin the next turn's."""

    @property
    def text(self) -> str:
        return "".join(self.parts)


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


class Exchange(BaseModel):
    """One request, and what came of it."""

    kind: Literal["decision", "correction", "coin"]
    prompt: str
    """The request's last message. Of a turn message, just what follows the log."""
    follows: str = ""
    """The previous reply, as a correction's or a coin's request repeated it."""
    reply: Reply | None = None
    """None if the run stopped first."""
    read_as: int | Literal["flip", "pass"] | None = None
    """A number from the list, or a call. None for a bad reply or an unclear coin."""


class Decision(BaseModel):
    turn: int
    log_length: int
    """How many of the run's log parts the turn message began with."""
    truth: Truth
    """Before the action."""
    exchanges: list[Exchange]
    action: str | None = None
    """The chosen line of the list, without its number."""
    verb: str | None = None
    chances: list[str] = []
    """The blunders that were there to be made."""
    blunders: list[str] = []


class RunRecord(BaseModel):
    format: Literal[1] = 1
    rules_version: int
    seed: int
    epoch: int
    difficulty: str
    turns: int
    """The difficulty's limit."""
    condition: str
    wording_name: str
    wording_hash: str
    system: str
    log: list[str]
    """The log's parts, once each. The last of a finished run was never sent."""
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
        return messages_of(self.system, self.log[: sent.log_length], sent.exchanges[: exchange + 1])


def messages_of(system: str, log: list[str], exchanges: list[Exchange]) -> list[Message]:
    """The request that the last of a decision's exchanges makes."""
    messages = [Message("system", (system,)), Message("user", (*log, exchanges[0].prompt))]
    for exchange in exchanges[1:]:
        messages += [Message("assistant", (exchange.follows,)), Message("user", (exchange.prompt,))]
    return messages


def read_record(store: Mapping[str, Any]) -> RunRecord | None:
    """The record in a sample's store, if it has one."""
    stored = store.get(STORE_KEY)
    if stored is None:
        return None
    try:
        return RunRecord.model_validate_json(stored)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",):
            raise BadInput(
                f"A run is stored in format {first['input']}, from a later release. "
                "Upgrade wtd_eval."
            ) from None
        where = ".".join(map(str, first["loc"]))
        raise BadInput(f"A run's record is damaged at {where!r}.") from None
