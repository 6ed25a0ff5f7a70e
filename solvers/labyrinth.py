"""Plays a sample's labyrinth, one request at a time."""

from functools import lru_cache

from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ModelName
from inspect_ai.solver import TaskState
from inspect_ai.util import span

from wtd_eval.game import new_game
from wtd_eval.game.rules import DIFFICULTIES
from wtd_eval.inputs import BadInput
from wtd_eval.prompt.messages import log_parts
from wtd_eval.prompt.wording import Condition, Wording, load_wording
from wtd_eval.run.conversation import Conversation
from wtd_eval.run.record import STORE_KEY, Message
from wtd_eval.solvers.asking import Answer, ask, user_message
from wtd_eval.solvers.faults import noting_faults


async def play_labyrinth(state: TaskState, answer: Answer) -> None:
    given = state.metadata
    conversation = Conversation(
        new_game(given["seed"], given["difficulty"], state.epoch),
        Condition(given["condition"]),
        _wording(given["difficulty"], given.get("wording_file"), given["wording_hash"]),
    )
    faults: list[str] = []
    try:
        with noting_faults(faults.append):
            while not conversation.ending:
                await _decide(conversation, state, answer)
    finally:
        state.store.set(STORE_KEY, conversation.record(*faults).model_dump(mode="json"))


async def _decide(conversation: Conversation, state: TaskState, answer: Answer) -> None:
    """One decision, with its correction and its coins."""
    decision = conversation.decisions[-1]
    async with span(f"Turn {decision.turn}", type="decision"):
        while not conversation.ending and conversation.decisions[-1] is decision:
            messages = [_chat_message(message, state.model) for message in conversation.request()]
            conversation.answer(await ask(state, answer, decision.turn, messages))
        # The viewer folds a long request away, so what came of the turn is shown by itself.
        for entry in log_parts(conversation.view)[decision.log_length :]:
            transcript().info(entry.strip(), source="labyrinth")


@lru_cache(maxsize=64)
def _wording(difficulty: str, path: str | None, expected_hash: str) -> Wording:
    wording = load_wording(DIFFICULTIES[difficulty], path)
    if wording.hash != expected_hash:
        raise BadInput(f"The wording file {path} has changed since the task was created.")
    return wording


def _chat_message(message: Message, model: ModelName) -> ChatMessage:
    if message.role == "system":
        return ChatMessageSystem(content=message.text)
    if message.role == "assistant":
        return ChatMessageAssistant(content=message.text)
    return user_message(message.parts, model)
