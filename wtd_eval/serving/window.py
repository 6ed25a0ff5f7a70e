"""A server's context window: known once, and then held against each request and its reply.

Whatever a server drops from a long prompt, it never counts more tokens than its window holds. So
the window is the highest count that a probe can draw from it, and probes are sent only until that
count is above what the runs need.
"""

from collections.abc import Awaitable, Callable
from logging import getLogger
from random import choices
from urllib.parse import urlsplit

import anyio
from inspect_ai.event import ModelEvent
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageUser,
    Model,
    ModelName,
    get_model_info,
)
from inspect_ai.util import suspend_limits

from wtd_eval.serving.faults import CUT_PROMPT, CUT_REPLY, REJECTED, ContextOverflow, Fault
from wtd_eval.serving.model_output import tokens_of

logger = getLogger(__name__)

Count = Callable[[list[ChatMessage]], Awaitable[int]]
"""Sends a probe, and gives the server's count of its tokens."""

_ANY_SERVER = ("ollama", "vllm", "sglang", "llama-cpp-python", "openai-api", "litellm-proxy")
_WORDS = ("the", "and", "for", "you", "not", "are", "all", "can", "one", "out", "day", "new")
"""Each is one token in any tokenizer."""
_UNMEASURED = (
    "The server's context window could not be measured, so a prompt that it cut could be played. "
    "Give the window with -T context_window=N, or to `wtd adventure` with --context-window."
)


class Window:
    def __init__(self, model: Model, size: int | None, count: Count) -> None:
        self._model, self._size, self._count = model, size, count
        self._measuring, self._lock = not (size or _is_hosted(model)), anyio.Lock()
        self._refuses = False
        # The highest count, the longest probe that was read, and the shortest that was not.
        self._highest = self._read = self._unread = 0
        # The largest request that has fitted.
        self._characters = self._tokens = 0

    async def hold(self, call: ModelEvent) -> None:
        """Raise a `Fault` unless this request and its reply fitted."""
        counted, _, replied, _ = tokens_of(call.output.usage)
        characters = sum(map(_characters, call.input))
        sent = self._true_size(characters, counted)
        # A server keeps a few tokens back, so a reply that stops just short has filled the window.
        stopped = call.output.stop_reason == "max_tokens"
        needed = round((sent + replied) * (1.01 if stopped else 1))
        info = get_model_info(self._model) if stopped and not self._size else None
        if info and info.context_length and counted + replied >= info.context_length:
            raise ContextOverflow(_cure(info.context_length, needed), CUT_REPLY)
        if counted + replied and call.cache != "read" and self._highest <= needed:
            with suspend_limits():
                await self._measure(needed)
        if (window := self._size) and needed >= window:
            if stopped and (sent < window or self._refuses):
                raise ContextOverflow(_cure(window, needed), CUT_REPLY)
            # A server that refuses long prompts can still drop part of one as it replies.
            if not self._refuses or counted + replied > 1.02 * max(window, counted):
                raise Fault(CUT_PROMPT, _cure(window, needed))
        if counted > max(self._tokens, characters / 7):
            self._characters, self._tokens = characters, counted

    def _true_size(self, characters: int, counted: int) -> int:
        """The server's count, or else a high guess if that is too few for so much text.

        A token is 3 to 4.5 characters. A low count alone shows no cut, as a cache can explain it.
        """
        least, most = sorted(self._tokens + (characters - self._characters) / n for n in (3, 4.5))
        return counted if counted >= least else round(1.02 * most)

    async def _measure(self, needed: int) -> None:
        """Probe until the window is known to be above `needed`, or is known to one part in 100."""
        async with self._lock:
            try:
                while self._measuring and self._highest <= needed:
                    between = (self._read + self._unread) // 2
                    await self._probe(between if self._unread else max(2 * needed, 1000))
                    if self._unread and self._unread - self._read <= 1 + self._unread / 100:
                        self._size, self._measuring = self._highest, False
            except Fault as fault:
                if fault.cause is not REJECTED:
                    raise
                self._measuring = False
                logger.warning(f"{_UNMEASURED} {fault.said}")

    async def _probe(self, length: int) -> None:
        try:
            counted = await self._count(_filler(length))
        except ContextOverflow:
            self._unread, self._refuses = length, True
            return
        if counted >= 0.6 * length:  # No preamble, rounding or tokenizer takes more off.
            self._read = length
        elif counted and (self._unread or await self._count(_filler(9)) < counted):
            self._unread, self._refuses = length, False
        else:
            raise Fault(REJECTED, "Its counts of tokens do not follow the text.")
        self._highest = max(self._highest, counted)


def _cure(window: int, needed: int) -> str:
    enough = 1 << (2 * needed).bit_length()  # Requests grow as a run goes on.
    return (
        f"A request and its reply needed about {needed:,} tokens, and the window is {window:,}. "
        f"Give the server more: OLLAMA_CONTEXT_LENGTH={enough} for Ollama, or "
        f"--ctx-size {enough} for llama.cpp. If you gave the window as an option, raise that too."
    )


def _is_hosted(model: Model) -> bool:
    """Whether this is a provider's own API, which refuses a long prompt and so needs no probe."""
    provider = ModelName(model).api
    # Other servers imitate these two APIs, and may answer to any model's name.
    if provider == "openai":
        host = urlsplit(str(model.api.client.base_url)).hostname or ""  # type: ignore[attr-defined]
        return host.endswith((".openai.com", ".azure.com", ".api.aws"))
    return "claude" in model.name if provider == "anthropic" else provider not in _ANY_SERVER


def _filler(length: int) -> list[ChatMessage]:
    """So many tokens, in many messages since a server may drop whole ones, and never cached."""
    words, parts = choices(_WORDS, k=length), min(length // 50, 64) | 1
    kinds = ChatMessageUser, ChatMessageAssistant
    return [kinds[part % 2](content=" ".join(words[part::parts])) for part in range(parts)]


def _characters(message: ChatMessage) -> int:
    calls = getattr(message, "tool_calls", None) or ()
    return len(message.text) + sum(len(str(call.arguments)) for call in calls)
