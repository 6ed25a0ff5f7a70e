"""From what Inspect hands back for a request to a reply, or to the fault that left none."""

from inspect_ai.model import ContentReasoning, ModelOutput, ModelUsage

from wtd_eval.core.reply import Reply


class ContextOverflow(Exception):
    """The request, or the reply, did not fit the model's context window.

    It ends the run with no error, so that a retry does not pay to reach the same place again.
    """


def reply_of(output: ModelOutput) -> Reply:
    """A model's output as a reply. Raises `ContextOverflow`."""
    stop = None if output.empty else output.stop_reason
    # Inspect hands back an overflow, or a blocked request, as a completion of the error's text.
    if stop == "model_length":
        raise ContextOverflow(output.completion)
    if stop == "content_filter" and not output.usage:
        return Reply(text="", cut="content_filter")
    blocks = [] if output.empty else output.message.content_list
    thoughts = [
        block.summary if block.redacted else block.reasoning
        for block in blocks
        if isinstance(block, ContentReasoning)
    ]
    usage = output.usage or ModelUsage()
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    return Reply(
        text=_storable(output.completion),
        reasoning=_storable("\n\n".join(filter(None, thoughts))),
        cut=stop if stop in ("max_tokens", "content_filter") else None,
        input_tokens=usage.input_tokens + cached,
        output_tokens=usage.output_tokens,
        reasoning_tokens=usage.reasoning_tokens or 0,
    )


def root_cause(error: BaseException) -> BaseException:
    """The provider's own error, from inside Inspect's wrappers."""
    while error.__cause__ and type(error).__name__ in ("RetryError", "ModelGenerateError"):
        error = error.__cause__
    return error


def _storable(text: str) -> str:
    """A lone surrogate can be neither logged nor sent back."""
    return text.encode(errors="replace").decode()
