"""One request to the model, for either game."""

import re
from collections.abc import Awaitable, Callable, Sequence
from logging import getLogger

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    Content,
    ContentText,
    ModelName,
    ModelOutput,
    get_model,
    get_model_info,
)
from inspect_ai.solver import TaskState

from wtd_eval.core.messages import Message
from wtd_eval.core.model_output import ContextOverflow, reply_of
from wtd_eval.core.reply import Cut, Reply

logger = getLogger(__name__)

Answer = Callable[[TaskState], Awaitable[TaskState]]

_WARNINGS: dict[Cut, str] = {
    "max_tokens": "A reply was cut off by max_tokens, and counts as a bad reply. "
    "Raise --max-tokens, or lower --reasoning-effort.",
    "content_filter": "A reply was stopped by the provider's content filter (content_filter), "
    "and counts as a bad reply.",
}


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


class Asker:
    """Sends one run's requests."""

    def __init__(self, state: TaskState, answer: Answer) -> None:
        self._state, self._answer = state, answer
        self._system: ChatMessageSystem | None = None

    async def ask(self, turn: int, request: list[Message]) -> Reply:
        """Send exactly these messages, and return what came back. Raises `ContextOverflow`."""
        state, messages = self._state, [*map(self._chat_message, request)]
        # Never sent, but part of the key of `--cache`, which would otherwise give the same reply
        # to every seed with the same opening, and to every turn of a loop.
        prompt = next(message for message in messages if message.role == "user")
        prompt.metadata = {"seed": state.sample_id, "epoch": state.epoch, "turn": turn}
        # An agent must not find the last request's reply, or think that it has already finished.
        state.messages, state.output, state.completed = messages, ModelOutput(), False
        output = (await self._answer(state)).output
        if output.empty and not output.completion:
            raise RuntimeError(
                "There is no reply: the model or the agent left `state.output` empty."
            )
        reply = reply_of(output)
        if reply.cut == "max_tokens" and _fills_the_window(reply):
            raise ContextOverflow("The reply ran to the end of the context window.")
        if reply.cut:
            logger.warning(_WARNINGS[reply.cut])
        return reply

    def _chat_message(self, message: Message) -> ChatMessage:
        if message.role == "user":
            return user_message(message.parts, self._state.model)
        if message.role == "assistant":
            return ChatMessageAssistant(content=message.text)
        # Each copy keeps the system message's id, by which Inspect knows that it has logged it.
        self._system = self._system or ChatMessageSystem(content=message.text)
        return self._system.model_copy()


def _fills_the_window(reply: Reply) -> bool:
    """OpenAI's APIs give the same stop reason for a full window as for `max_tokens`."""
    info = get_model_info(get_model())
    window = info and info.context_length
    return bool(window and reply.input_tokens + reply.output_tokens >= window)
