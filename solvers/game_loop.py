"""Plays one sample's run, of any game, one request at a time."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from anyio.to_thread import run_sync
from inspect_ai.event import SpanBeginEvent
from inspect_ai.log import transcript
from inspect_ai.solver import TaskState
from inspect_ai.util import span

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.markdown import escaped
from wtd_eval.core.spec import AnyGame, Conversation
from wtd_eval.games import game_of
from wtd_eval.solvers.batch_health import noting_faults
from wtd_eval.solvers.sender import Answer, Sender

T = TypeVar("T")


@asynccontextmanager
async def sample_run(state: TaskState) -> AsyncIterator[tuple[AnyGame, Conversation]]:
    """Start a sample's game, and leave its record in the store even if the run is stopped."""
    if not (found := game_of(state.metadata)):
        raise BadInput("This sample is not from a wtd_eval task, so it holds no game to play.")
    game, setup = found
    conversation = await call(game, game.start, setup, state.metadata["seed"], state.epoch)
    faults: list[str] = []
    try:
        with noting_faults(faults.append):
            yield game, conversation
    finally:
        conversation.close()
        # One JSON text, since Inspect is slow to log a deep structure.
        record = conversation.record(*faults)
        state.store.set(game.store_key, record.model_dump_json())
        async with span("How it ended", type="story"):
            transcript().info(escaped(game.verdict(record).explanation or ""))


async def play_run(state: TaskState, answer: Answer) -> None:
    async with sample_run(state) as (game, conversation):
        sender = Sender(state, answer)
        while not conversation.ending:
            await _play_turn(game, conversation, sender)


async def _play_turn(game: AnyGame, conversation: Conversation, sender: Sender) -> None:
    """Send all the requests of one action, and tell what came of it, under one heading.

    The span is the turn's line in the viewer's outline. The viewer's own "turn" counts requests.
    """
    played = conversation.played
    async with span(f"Turn {conversation.turn}", type="story"):
        heading = transcript().history.last_event
        while conversation.played == played and not conversation.ending:
            reply = await sender.ask(conversation.turn, conversation.request())
            await call(game, conversation.answer, reply)
        title = tell_turn(game, conversation) if conversation.played > played else None
        # The action is not known until the calls are made, and Inspect writes the log later.
        if title and isinstance(heading, SpanBeginEvent):
            heading.name = title


def tell_turn(game: AnyGame, conversation: Conversation) -> str | None:
    """Tell the turn that has just been played, in the transcript. Gives its title."""
    if not game.narrate:
        return None
    narration = game.narrate(conversation)
    transcript().info(narration.markdown, source=narration.title)
    if narration.map:
        transcript().info(narration.map, source="the map")
    return narration.title


async def call(game: AnyGame, function: Callable[..., T], *arguments: object) -> T:
    """Call on a game, in a thread if it waits on another program."""
    return await run_sync(function, *arguments) if game.blocks else function(*arguments)
