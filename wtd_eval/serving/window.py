"""Finds out whether a server drops part of a prompt that is too long for it, without saying so.

Token counts alone cannot settle it, since tokenizers differ and some servers leave cached tokens
out of the count. So a count only raises a suspicion, and an experiment decides: the same text is
sent twice more, once with padding. A server that counts both alike has not read to the end.
"""

import secrets
from collections.abc import Sequence
from math import ceil, inf

import anyio
from inspect_ai.model import ChatMessage, GenerateConfig, Model, ModelUsage
from inspect_ai.util import LimitExceededError, span

from wtd_eval.serving.faults import OVERFLOW, REJECTED, Cause, Fault, fault_of
from wtd_eval.serving.model_output import tokens_of

_SMALLEST_WINDOW = 250
"""A smaller count is a short prompt, or a placeholder from a server that does not count."""
_MOST_CHARACTERS_A_TOKEN = 7
"""Our prompts have between three and five."""
_NOISE_TOKENS = 48
"""How far the counts of two texts of the same length may differ without raising a suspicion."""
_PADDING = " and so on" * 170
"""About 500 tokens."""


class Window:
    """What the requests so far have shown of one server's context window."""

    def __init__(self) -> None:
        self._size = self._count = 0
        """The characters and the tokens of the largest request that seemed to be read whole."""
        self._fits, self._too_long = 0, inf
        """What the experiments have settled, in characters."""
        self._testing = anyio.Lock()

    async def check(self, model: Model, messages: Sequence[ChatMessage], usage: ModelUsage) -> None:
        """Raise a `Fault` if the server read only part of these messages."""
        text = "\n\n".join([message.text for message in messages])
        size, count = len(text), tokens_of(usage).input
        if self._suspect(size, count):
            async with self._testing:
                if self._fits < size < self._too_long:
                    await self._experiment(model, text)
            if size >= self._too_long:
                raise Fault(_cut_prompt(size, count))
        if size > self._size and count >= self._count:
            self._size, self._count = size, count

    def _suspect(self, size: int, count: int) -> bool:
        if count <= 0 or max(count, self._count) < _SMALLEST_WINDOW:
            return False
        grown, gained = size - self._size, count - self._count
        too_few = grown > 0 and gained < grown / _MOST_CHARACTERS_A_TOKEN - _NOISE_TOKENS
        stalled = gained == 0 and abs(grown) > 40
        # A window is usually a power of two, and a cut prompt fills it to within a token or two.
        full = count > 1000 and any(near.bit_count() == 1 for near in range(count - 2, count + 2))
        return too_few or stalled or (full and gained >= 0)

    async def _experiment(self, model: Model, text: str) -> None:
        async with span("context window check"):
            plain = await _count(model, text)
            if plain < _SMALLEST_WINDOW:
                self._fits = 2 * len(text)  # Nothing can be learnt here, so seldom ask again.
                return
            gained = await _count(model, text + _PADDING) - plain
        if abs(gained) < 16:
            self._too_long = len(text)
        else:
            self._fits = len(text) + (len(_PADDING) if gained >= len(_PADDING) / 5 else 0)


async def _count(model: Model, text: str) -> int:
    """The server's count of this text's tokens, or 0 if it gives none."""
    # A new opening keeps any prompt cache out of the count. Being one message, it cannot be made
    # to fit by dropping earlier ones.
    probe = f"{secrets.randbelow(10**6):06}\n{text}"
    config = GenerateConfig(max_tokens=16, max_retries=2)
    try:
        usage = (await model.generate(probe, config=config, cache=False)).usage
    except LimitExceededError:
        raise
    except Exception as error:
        if (fault := fault_of(error)) and fault.cause not in (OVERFLOW, REJECTED):
            raise fault from None  # The suspicion stands, so the reply cannot be played.
        return 0  # A server that refuses a long prompt is not cutting it in silence.
    return tokens_of(usage).input


def _cut_prompt(size: int, count: int) -> Cause:
    needed = ceil(max(size / 3.6, count + 1) / 100) * 100
    # Requests grow as a run goes on, and the reply needs room too.
    window = 1 << (2 * needed).bit_length()
    return Cause(
        "prompt cut by the server",
        f"The server silently cut the prompt: it read {count:,} tokens of about {needed:,}. "
        f"Give it a context window of {window:,} tokens or more. For Ollama, restart the server "
        f"with OLLAMA_CONTEXT_LENGTH={window}.",
    )
