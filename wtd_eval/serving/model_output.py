"""From what Inspect hands back for a request to a reply, or to the fault that left none."""

import re
from typing import NamedTuple

from inspect_ai.model import ContentReasoning, ModelOutput, ModelUsage

from wtd_eval.core.reply import Cut, Reply, storable
from wtd_eval.serving.faults import BLOCKED, ContextOverflow, Fault

_ACCOUNT = r"\b(?:account|organi[sz]ation|workspace|project|key|user|access|ip|region|country)\b"
_BLOCKED_ACCOUNT = re.compile(
    rf"{_ACCOUNT}(?: \S+)?(?: (?:is|was|has|been|now|\w+ly))* blocked|blocked (?:\w+ )?{_ACCOUNT}"
)
_ABOUT_CONTENT = re.compile(r"content|prompt|filter|safety|polic|moderat|flagged|guardrail")


class Tokens(NamedTuple):
    input: int
    """The whole request, cached or not."""
    cached: int
    """The part of the input that the provider read from its prompt cache."""
    output: int
    """The whole reply, hidden reasoning included."""
    reasoning: int


def tokens_of(usage: ModelUsage | None) -> Tokens:
    """What a request used. A server may count its cache or its reasoning apart from the rest."""
    usage = usage or ModelUsage()
    read, reasoning = usage.input_tokens_cache_read or 0, usage.reasoning_tokens or 0
    cache = read + (usage.input_tokens_cache_write or 0)
    sent, output = usage.input_tokens + cache, usage.output_tokens
    # Inspect takes the cache out of the input, even where the server had left it out already.
    surplus = usage.total_tokens - sent - output
    if usage.input_tokens < 0 or (surplus != reasoning and surplus in (cache, cache + reasoning)):
        sent += cache
    # What else the total holds is reasoning, as is a part that is larger than its whole.
    apart = max(usage.total_tokens - sent - output, reasoning if reasoning > output else 0)
    return Tokens(sent, read, output + apart, reasoning or apart)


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
    tokens = tokens_of(output.usage)
    return Reply(
        text=storable(output.completion),
        reasoning=storable("\n\n".join(filter(None, thoughts))),
        cut=cut_of(output),
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        reasoning_tokens=tokens.reasoning,
    )


def _blocks_the_account(said: str) -> bool:
    """Inspect takes any error with the word "blocked" in it for a content filter."""
    lower = said[:2000].lower()
    return "blocked" in said and bool(
        _BLOCKED_ACCOUNT.search(lower) or not _ABOUT_CONTENT.search(lower)
    )


def cut_of(output: ModelOutput) -> Cut | None:
    stop = None if output.empty else output.stop_reason
    return stop if stop in ("max_tokens", "content_filter") else None
