"""Gets a reply from a model's server, and makes sure that it is the model's before it is played."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from logging import getLogger
from typing import Any

import anyio
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, GenerateConfig, Model, ModelOutput, cache_path

from wtd_eval.core.reply import Reply
from wtd_eval.serving.faults import SERVER, Fault, fault_of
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
    """One model's server. Make one for a whole batch, since it learns the server's habits."""

    def __init__(self, model: Model, context_window: int | None = None) -> None:
        self.model, self._window = model, Window(model, context_window, self._count)
        self._outside_any_run = copy_context()
        # Whether a whole reply has been seen to come with each of these.
        self._says_stop = str(model).startswith("google/gemini")
        self._says_otherwise = self._counts_tokens = False
        self._has_warned = False

    async def reply(self, send: Send) -> Reply:
        """The reply that `send` gets from the model. Raises a `Fault` if there is none to play."""
        reply, calls = await self._ask(send)
        await self._hold(calls)
        return reply

    async def judge(self, calls: Sequence[ModelEvent]) -> Reply:
        """The last reply of calls that somebody else has made, or a `Fault` as from `reply`."""
        reply = self._read(calls[-1].output, calls)
        await self._hold(calls)
        return reply

    def calls_since(self, start: int) -> list[ModelEvent]:
        """The calls that were answered after so many of the transcript's events."""
        name, events = str(self.model), transcript().history.events_from(start)
        calls = [event for event in events if isinstance(event, ModelEvent)]
        return [call for call in calls if call.model == name and not (call.error or call.pending)]

    async def _ask(self, send: Send) -> tuple[Reply, list[ModelEvent]]:
        """A failure that the server reports inside an HTTP 200 is tried again, as a 500 is."""
        for wait in WAITS[: self.model.config.max_retries]:
            try:
                return await self._try(send)
            except _FailedReply:
                await anyio.sleep(wait)
        return await self._try(send)

    async def _try(self, send: Send) -> tuple[Reply, list[ModelEvent]]:
        start = transcript().history.event_count
        try:
            output = await send()
        except Exception as error:
            if fault := fault_of(error):
                raise fault from None
            # Inspect's own solver trips over an output with no choices.
            calls = self.calls_since(start)
            if not (isinstance(error, IndexError) and calls and calls[-1].output.empty):
                raise
            output = ModelOutput()
        calls = self.calls_since(start)
        return self._read(output, calls), calls

    def _read(self, output: ModelOutput, calls: Sequence[ModelEvent]) -> Reply:
        with _uncached_if_stopped(calls):
            if output.empty and not output.completion:
                if calls and calls[-1].output.empty:
                    raise _FailedReply("Its reply had no choices.")
                raise RuntimeError(
                    "There is no reply: the model or the agent left `state.output` empty."
                )
            reply = reply_of(output)
            if calls and not reply.cut and (failure := self._failure(calls[-1])):
                raise _FailedReply(failure)
            return reply

    async def _hold(self, calls: Sequence[ModelEvent]) -> None:
        with _uncached_if_stopped(calls):
            for call in calls:
                # An agent may have met an overflow, and then sent less.
                if not call.output.empty and call.output.stop_reason != "model_length":
                    await self._window.hold(call)

    async def _count(self, probe: list[ChatMessage]) -> int:
        """The server's count of a probe's tokens. No run is charged for it, or logs it."""
        config, replies = GenerateConfig(max_tokens=16, batch=False), []

        async def ask() -> None:
            replies.append(
                await self._ask(lambda: self.model.generate(probe, config=config, cache=False))
            )

        try:
            async with anyio.create_task_group() as group:
                self._outside_any_run.run(group.start_soon, ask)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return replies[0][0].input_tokens

    def _failure(self, call: ModelEvent) -> str | None:
        """What shows that the server failed part-way through this reply, if anything does."""
        output = call.output
        if output.empty or output.stop_reason not in ("stop", "tool_calls", "unknown"):
            return None
        # Inspect calls every reason that it doesn't know `unknown`, and a missing one too. It keeps
        # the server's own word only for a sample's first few requests.
        word = _finish_reason(call.call.response) if call.call and call.call.response else None
        counted = bool(output.usage and (output.usage.input_tokens or output.usage.output_tokens))
        if word and _FAILED.search(word):
            return f"Its reply ended with the reason {word!r}."
        if not (counted or output.message.tool_calls) and output.completion in ("", "(no content)"):
            return "Its reply had no content and no usage."
        if output.stop_reason != "unknown":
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


class _FailedReply(Fault):
    def __init__(self, sign: str) -> None:
        super().__init__(SERVER, sign)


def _finish_reason(response: dict[str, Any]) -> str:
    """The server's own word for why a reply ended, in lower case. It is empty if there is none."""
    first, *_ = response.get("choices") or response.get("candidates") or [response]
    keys = ("finish_reason", "finishReason", "stop_reason", "stopReason", "status")
    word = next((first[key] for key in keys if isinstance(first.get(key), str)), "")
    return str(word).lower()


@contextmanager
def _uncached_if_stopped(calls: Sequence[ModelEvent]) -> Iterator[None]:
    """Inspect's `--cache` would repeat a fault, or a reply that was never checked, for a week."""
    try:
        yield
    except BaseException:
        for call in calls:
            if call.cache:
                _uncache(call)
        raise


def _uncache(call: ModelEvent) -> None:
    """Inspect has no call for one entry, so it is found by its message's id."""
    mark = '"choices":[]' if call.output.empty else call.output.message.id
    with suppress(OSError):
        files = cache_path(call.model).glob("*.jsonl")
        for file in sorted(files, key=lambda file: file.stat().st_mtime, reverse=True):
            if mark and mark.encode() in file.read_bytes().replace(b" ", b""):
                file.unlink()
                break
