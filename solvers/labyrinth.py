"""Plays a sample's labyrinth, one request at a time."""

from functools import lru_cache

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ModelName
from inspect_ai.solver import TaskState

from wtd_eval.core.inputs import BadInput
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import new_game
from wtd_eval.labyrinth.game.rules import DIFFICULTIES
from wtd_eval.labyrinth.prompt.wording import Condition, Wording, load_wording
from wtd_eval.labyrinth.record import STORE_KEY, Message
from wtd_eval.solvers.asking import Answer, ask, user_message
from wtd_eval.solvers.faults import noting_faults


async def play_labyrinth(state: TaskState, answer: Answer) -> None:
    given = state.metadata
    conversation = Conversation(
        new_game(given["seed"], given["difficulty"], state.epoch),
        Condition(given["condition"]),
        _wording(given["difficulty"], given.get("wording_file"), given["wording_hash"]),
    )
    system = ChatMessageSystem(content=conversation.request()[0].text)
    faults: list[str] = []
    try:
        with noting_faults(faults.append):
            while not conversation.ending:
                messages = _request(conversation, system, state.model)
                conversation.answer(await ask(state, answer, conversation.view.turn, messages))
    finally:
        state.store.set(STORE_KEY, conversation.record(*faults).model_dump_json())


def _request(
    conversation: Conversation, system: ChatMessage, model: ModelName
) -> list[ChatMessage]:
    # Each copy keeps the system message's id, by which Inspect knows that it has logged it.
    messages = [system.model_copy()]
    messages += [_chat_message(message, model) for message in conversation.request()[1:]]
    if conversation.view.log:  # The viewer folds a long message away, but shows its metadata.
        messages[1].metadata = {"after": conversation.log[-1].partition("\n")[0]}
    return messages


@lru_cache(maxsize=64)
def _wording(difficulty: str, path: str | None, expected_hash: str) -> Wording:
    wording = load_wording(DIFFICULTIES[difficulty], path)
    if wording.hash != expected_hash:
        raise BadInput(f"The wording file {path} has changed since the task was created.")
    return wording


def _chat_message(message: Message, model: ModelName) -> ChatMessage:
    if message.role == "assistant":
        return ChatMessageAssistant(content=message.text)
    return user_message(message.parts, model)
