"""Gets a reply from a model's server, and makes sure that it is the model's before it is played."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from logging import getLogger
from typing import Any

import anyio
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import Model, ModelOutput, cache_path, get_model_info

from wtd_eval.core.reply import Reply
from wtd_eval.serving.faults import SERVER, ContextOverflow, Fault, fault_of
from wtd_eval.serving.model_output import reply_of
from wtd_eval.serving.window import Window

logger = getLogger(__name__)

Send = Callable[[], Awaitable[ModelOutput]]

WAITS = (1, 3, 10, 30)
"""The seconds before each new try of a request that failed inside an HTTP 200."""

_FAILED = re.compile(r"error|abort|fail|insufficient|overload|cancel|time.?out|interrupt|^other$")
_ENDED = re.compile(r"^$|stop|eos|end|complete")
_SEE_ALL = "Add --log-model-api, so that every reply's own finish reason can be read."


class Client:
    """One model's server. Keep one for many requests, since it learns the server's habits."""

    def __init__(self, model: Model) -> None:
        self._model, self._window = model, Window()
        # Whether a whole reply has been seen to come with each of these.
        self._says_stop = model.name.startswith("gemini") and str(model).startswith("google/")
        self._says_otherwise = self._counts_tokens = False
        self._has_warned = False

    async def reply(self, send: Send) -> Reply:
        """The reply that `send` gets from the model. Raises a `Fault` if there is none to play.

        A failure that the server reports inside an HTTP 200 is tried again, as a 500 would be.
        """
        for wait in WAITS[: self._model.config.max_retries]:
            try:
                return await self._try(send)
            except _FailedReply:
                await anyio.sleep(wait)
        return await self._try(send)

    async def _try(self, send: Send) -> Reply:
        history = transcript().history
        start = history.event_count

        def calls() -> list[ModelEvent]:
            """The requests that were really made. A user's agent may make any number."""
            events = history.events_from(start)
            name = str(self._model)
            return [e for e in events if isinstance(e, ModelEvent) and e.model == name]

        try:
            return await self._judged(await _sent(send, calls), calls())
        except Fault:
            _uncache(calls())
            raise

    async def _judged(self, output: ModelOutput, calls: Sequence[ModelEvent]) -> Reply:
        reply = reply_of(output)
        if calls and not reply.cut and (failure := self._failure(calls[-1])):
            raise _FailedReply(failure)
        for call in calls:
            if call.output.usage:
                await self._window.check(self._model, call.input, call.output.usage)
        if reply.cut == "max_tokens" and self._fills_the_window(reply):
            raise ContextOverflow("The reply ran to the end of the window.")
        return reply

    def _failure(self, call: ModelEvent) -> str | None:
        """What shows that the server failed part-way through this reply, if anything does."""
        output = call.output
        if call.error or output.stop_reason not in ("stop", "unknown"):
            return None
        # Inspect calls every reason that it doesn't know `unknown`, and a missing one too. It keeps
        # the server's own word only for a sample's first few requests.
        word = _finish_reason(call.call.response) if call.call and call.call.response else None
        counted = bool(output.usage and (output.usage.input_tokens or output.usage.output_tokens))
        if word and _FAILED.search(word):
            return f"Its reply ended with the reason {word!r}."
        if not counted and output.completion in ("", "(no content)"):
            return "Its reply had no content and no usage."
        if output.stop_reason == "stop":
            self._says_stop = True
        elif word is not None and _ENDED.search(word):
            self._says_otherwise = True
        elif (self._says_stop and not self._says_otherwise) or self._counts_tokens > counted:
            return f"Its reply did not end as its others do. {_SEE_ALL}"
        elif word is None and self._says_otherwise and not call.cache and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "This server does not end its replies with the usual reason, so one that it "
                f"broke off could be played as the model's. {_SEE_ALL}"
            )
        self._counts_tokens |= counted
        return None

    def _fills_the_window(self, reply: Reply) -> bool:
        """OpenAI's APIs give the same stop reason for a full window as for `max_tokens`."""
        info = get_model_info(self._model)
        window = info and info.context_length
        return bool(window and reply.input_tokens + reply.output_tokens >= window)


class _FailedReply(Fault):
    def __init__(self, sign: str) -> None:
        super().__init__(SERVER, sign)


async def _sent(send: Send, calls: Callable[[], Sequence[ModelEvent]]) -> ModelOutput:
    """What `send` gives, with a provider's error turned into a `Fault`."""
    try:
        output = await send()
    except Exception as error:
        if fault := fault_of(error):
            raise fault from None
        # Inspect's own solver trips over an output with no choices.
        if not (isinstance(error, IndexError) and _ends_empty(calls())):
            raise
        output = ModelOutput()
    if output.empty and not output.completion:
        if _ends_empty(calls()):
            raise _FailedReply("Its reply had no choices.")
        raise RuntimeError("There is no reply: the model or the agent left `state.output` empty.")
    return output


def _ends_empty(calls: Sequence[ModelEvent]) -> bool:
    return bool(calls) and calls[-1].output.empty


def _finish_reason(response: dict[str, Any]) -> str:
    """The server's own word for why a reply ended, in lower case. It is empty if there is none."""
    first, *_ = response.get("choices") or response.get("candidates") or [response]
    keys = ("finish_reason", "finishReason", "stop_reason", "stopReason", "status")
    word = next((first[key] for key in keys if isinstance(first.get(key), str)), "")
    return str(word).lower()


def _uncache(calls: Sequence[ModelEvent]) -> None:
    """Take these outputs out of Inspect's `--cache`, which would repeat a fault for a week.

    Inspect has no call for one entry, so each is found by its message's id.
    """
    for call in calls:
        if not call.cache or call.error:
            continue
        mark = '"choices":[]' if call.output.empty else call.output.message.id
        with suppress(OSError):
            files = cache_path(call.model).glob("*.jsonl")
            for file in sorted(files, key=lambda file: file.stat().st_mtime, reverse=True):
                if mark and mark.encode() in file.read_bytes().replace(b" ", b""):
                    file.unlink()
                    break
