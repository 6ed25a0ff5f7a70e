"""Sends the requests of a run, in any game, to the model or to a user's agent."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    Content,
    ContentText,
    ModelName,
    ModelOutput,
)
from inspect_ai.solver import TaskState
from inspect_ai.util import LimitExceededError

from wtd_eval.core.messages import Message
from wtd_eval.core.reply import Reply
from wtd_eval.solvers.run_guard import RunGuard

Answer = Callable[[TaskState], Awaitable[TaskState]]

# Models that cache a prompt only up to a block's end. Elsewhere a message stays in one piece,
# since some servers put a newline between blocks.
_CACHES_BLOCKS = re.compile(r"(?:openrouter/)?anthropic/|openai/gpt-(?:5\.(?:[6-9]|\d\d)|[6-9])")


def user_message(parts: Sequence[str], model: ModelName) -> ChatMessageUser:
    """The parts, joined. All but the last are to be cached, as they will begin a later request."""
    *lasting, rest = parts
    if not lasting or not _CACHES_BLOCKS.match(str(model)):
        return ChatMessageUser(content="".join(parts))
    # The last mark writes the cache. The one before it reads what the last request wrote.
    blocks: list[Content] = [ContentText(text=part) for part in lasting[:-2]]
    blocks += [ContentText(text=part, cache_breakpoint=True) for part in lasting[-2:]]
    return ChatMessageUser(content=[*blocks, ContentText(text=rest)])


class Sender:
    """Sends one run's requests."""

    def __init__(self, state: TaskState, answer: Answer) -> None:
        self._state, self._answer = state, answer
        self._guard = RunGuard(state)
        self._sent: dict[tuple[Message, int], ChatMessage] = {}

    async def ask(self, turn: int, request: list[Message]) -> Reply:
        """Send exactly these messages, and return the reply. Raises a `Fault` if there is none."""
        self._check_message_limit()
        state, messages = self._state, self._chat_messages(turn, request)

        async def send() -> ModelOutput:
            # An agent must not find the last request's reply, or think that it has finished.
            state.messages = [message.model_copy() for message in messages]
            state.output, state.completed = ModelOutput(), False
            return (await self._answer(state)).output

        with self._guard:
            return await self._guard.reply(send)

    def _check_message_limit(self) -> None:
        """Inspect counts one request's messages, which never add up. This counts the run's."""
        limit, count = self._state.message_limit, 2 * self._guard.replies
        if limit is not None and count + 2 > limit:
            raise LimitExceededError("message", value=count, limit=limit)

    def _chat_messages(self, turn: int, request: list[Message]) -> list[ChatMessage]:
        """Messages that the last request had too keep their ids, so Inspect logs them only once."""
        *earlier, newest = request
        seen: Counter[Message] = Counter()
        before, self._sent = self._sent, {}
        for message in earlier:
            seen[message] += 1
            key = message, seen[message]
            self._sent[key] = before.get(key) or self._chat_message(message)
        last = self._sent[newest, seen[newest] + 1] = self._chat_message(newest)
        # Never sent, but part of the key of `--cache`, which would otherwise give the same reply
        # to every seed with the same opening, and to every turn of a loop.
        last.metadata = {"seed": self._state.sample_id, "epoch": self._state.epoch, "turn": turn}
        return list(self._sent.values())

    def _chat_message(self, message: Message) -> ChatMessage:
        if message.role == "user":
            return user_message(message.parts, self._state.model)
        kind = ChatMessageAssistant if message.role == "assistant" else ChatMessageSystem
        return kind(content=message.text)
