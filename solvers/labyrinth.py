"""Plays a sample's labyrinth, one request at a time."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    Content,
    ContentText,
    ModelName,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError, span

from wtd_eval.inputs import BadInput

if TYPE_CHECKING:
    from wtd_eval.prompt.wording import Wording
    from wtd_eval.run.conversation import Conversation
    from wtd_eval.run.record import Message


@solver
def play(agent: Solver | None = None) -> Solver:
    """Play the labyrinth to its end, and leave the run's record in the sample's store.

    Args:
        agent: Answers each request in the model's place. It finds the request in
            `state.messages`, and leaves its reply in `state.output`.
    """

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        from wtd_eval.run.record import STORE_KEY
        from wtd_eval.solvers.asking import ContextOverflow

        async def through_agent(state: TaskState, *_: Any, **__: Any) -> TaskState:
            assert agent
            return await agent(state, generate)

        conversation = _conversation(state)
        unfinished = "time limit or interruption"  # Both arrive as a cancellation.
        try:
            while not conversation.ending:
                await _decide(conversation, state, through_agent if agent else generate)
        except ContextOverflow:
            unfinished = "context overflow"
        except Exception as error:
            unfinished = f"{error.type} limit" if isinstance(error, LimitExceededError) else "error"
            raise
        finally:
            state.store.set(STORE_KEY, conversation.record(unfinished).model_dump(mode="json"))
        return state

    return solve


async def _decide(conversation: "Conversation", state: TaskState, generate: Generate) -> None:
    """One decision, with its correction and its coins."""
    from wtd_eval.solvers.asking import ask

    decision = conversation.decisions[-1]
    async with span(f"Turn {decision.turn}", type="decision"):
        while not conversation.ending and conversation.decisions[-1] is decision:
            messages = [_chat_message(message, state.model) for message in conversation.request()]
            conversation.answer(await ask(state, generate, messages))


def _conversation(state: TaskState) -> "Conversation":
    from wtd_eval.game import new_game
    from wtd_eval.prompt.wording import Condition
    from wtd_eval.run.conversation import Conversation

    given = state.metadata
    return Conversation(
        new_game(given["seed"], given["difficulty"], state.epoch),
        Condition(given["condition"]),
        _wording(given["difficulty"], given.get("wording_file"), given["wording_hash"]),
    )


@lru_cache(maxsize=64)
def _wording(difficulty: str, path: str | None, expected_hash: str) -> "Wording":
    from wtd_eval.game.rules import DIFFICULTIES
    from wtd_eval.prompt.wording import load_wording

    wording = load_wording(DIFFICULTIES[difficulty], path)
    if wording.hash != expected_hash:
        raise BadInput(f"The wording file {path} has changed since the task was created.")
    return wording


def _chat_message(message: "Message", model: ModelName) -> ChatMessage:
    if message.role == "system":
        return ChatMessageSystem(content=message.text)
    if message.role == "assistant":
        return ChatMessageAssistant(content=message.text)
    # Anthropic caches whole blocks, up to a mark, so there each log entry is a block of its own.
    # Elsewhere the message stays in one piece, since some servers put a newline between blocks.
    if model.api != "anthropic" or len(message.parts) == 1:
        return ChatMessageUser(content=message.text)
    *earlier, newest, rest = message.parts
    blocks: list[Content] = [ContentText(text=part) for part in earlier]
    blocks += [ContentText(text=newest, cache_breakpoint=True), ContentText(text=rest)]
    return ChatMessageUser(content=blocks)
