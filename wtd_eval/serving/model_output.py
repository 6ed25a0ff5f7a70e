"""From what Inspect hands back for a request to a reply, or to the fault that left none."""

import re

from inspect_ai.model import ContentReasoning, ModelOutput, ModelUsage

from wtd_eval.core.reply import Reply
from wtd_eval.serving.faults import BLOCKED, ContextOverflow, Fault, root_cause

__all__ = ["ContextOverflow", "input_tokens", "reply_of", "root_cause"]

_ACCOUNT = r"\b(?:account|organi[sz]ation|workspace|project|key|user|access|ip|region|country)\b"
_BLOCKED_ACCOUNT = re.compile(
    rf"{_ACCOUNT}(?: \S+)?(?: (?:is|was|has|been|now|\w+ly))* blocked|blocked (?:\w+ )?{_ACCOUNT}"
)
_ABOUT_CONTENT = re.compile(r"content|prompt|filter|safety|polic|moderat|flagged|guardrail")


def reply_of(output: ModelOutput) -> Reply:
    """A model's output as a reply. Raises a `Fault` for an output that is really an error."""
    stop = None if output.empty else output.stop_reason
    # Inspect hands back an overflow, or a blocked request, as a completion of the error's text.
    if stop == "model_length":
        raise ContextOverflow(output.completion)
    if stop == "content_filter" and not output.usage:
        if _blocks_the_account(output.completion):
            raise Fault(BLOCKED, output.completion)
        return Reply(text="", cut="content_filter")
    blocks = [] if output.empty else output.message.content_list
    thoughts = [
        block.summary if block.redacted else block.reasoning
        for block in blocks
        if isinstance(block, ContentReasoning)
    ]
    usage = output.usage or ModelUsage()
    return Reply(
        text=_storable(output.completion),
        reasoning=_storable("\n\n".join(filter(None, thoughts))),
        cut=stop if stop in ("max_tokens", "content_filter") else None,
        input_tokens=input_tokens(usage),
        output_tokens=usage.output_tokens,
        reasoning_tokens=usage.reasoning_tokens or 0,
    )


def input_tokens(usage: ModelUsage) -> int:
    """The size of the whole request, cached or not."""
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    # Inspect takes the cached tokens out of the total, even if the server had left them out.
    return usage.input_tokens + (cached if usage.input_tokens >= 0 else 2 * cached)


def _blocks_the_account(said: str) -> bool:
    """Inspect takes any error with the word "blocked" in it for a content filter."""
    lower = said[:2000].lower()
    return "blocked" in said and bool(
        _BLOCKED_ACCOUNT.search(lower) or not _ABOUT_CONTENT.search(lower)
    )


def _storable(text: str) -> str:
    """A lone surrogate can be neither logged nor sent back."""
    return text.encode(errors="replace").decode()
