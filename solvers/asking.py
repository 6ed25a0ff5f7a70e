"""One request to the model, for either game."""

from logging import getLogger

from inspect_ai.model import ChatMessage, ContentReasoning, ModelOutput, ModelUsage
from inspect_ai.solver import Generate, TaskState

from wtd_eval.reply import Cut, Reply

logger = getLogger(__name__)

_CUTS: dict[str, Cut] = {"max_tokens": "max_tokens", "content_filter": "content_filter"}
_WARNINGS: dict[Cut, str] = {
    "max_tokens": "A reply was cut off by max_tokens, and counts as a bad reply. "
    "Raise --max-tokens, or lower --reasoning-effort.",
    "content_filter": "A reply was stopped by the provider's content filter (content_filter), "
    "and counts as a bad reply.",
}


class ContextOverflow(Exception):
    """The request did not fit the model's context window. The run is unfinished, not lost."""


async def ask(state: TaskState, generate: Generate, messages: list[ChatMessage]) -> Reply:
    """Send exactly these messages, with no tools, and return what came back."""
    state.messages = messages
    output = (await generate(state, tool_calls="none")).output
    reply = reply_of(output)
    if reply.cut:
        logger.warning(_WARNINGS[reply.cut])
    return reply


def reply_of(output: ModelOutput) -> Reply:
    """A model's output as a reply. Raises `ContextOverflow`."""
    # Inspect hands an overflow back as a completion that holds the error's text.
    if output.stop_reason == "model_length":
        raise ContextOverflow(output.completion)
    message, usage = output.message, output.usage or ModelUsage()
    blocks = [] if isinstance(message.content, str) else message.content
    thoughts = [
        block.summary if block.redacted else block.reasoning
        for block in blocks
        if isinstance(block, ContentReasoning)
    ]
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    return Reply(
        text=_storable(message.text),
        reasoning=_storable("\n\n".join(filter(None, thoughts))),
        cut=_CUTS.get(output.stop_reason),
        input_tokens=usage.input_tokens + cached,
        output_tokens=usage.output_tokens,
        reasoning_tokens=usage.reasoning_tokens or 0,
    )


def _storable(text: str) -> str:
    """A lone surrogate can be neither logged nor sent back."""
    return text.encode(errors="replace").decode()
