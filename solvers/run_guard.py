"""Keeps a server's faults out of one run, whoever makes the run's requests."""

from logging import getLogger
from typing import Any

from inspect_ai.log import transcript
from inspect_ai.model import Model, ModelOutput, get_model
from inspect_ai.solver import TaskState
from inspect_ai.util import LimitExceededError

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Cut, Reply
from wtd_eval.serving.client import Client, Send
from wtd_eval.serving.faults import ERROR, ContextOverflow, Fault, fault_of
from wtd_eval.solvers.batch_health import CUTS, HEALTH, LIMIT, Health

logger = getLogger(__name__)

MOST_CUT_REPLIES = 6
"""A run gives up at this many, if its batch has yet to get one whole reply."""


class RunGuard:
    """In a `with` block, a provider's error becomes a `Fault`, and the batch is told of it."""

    def __init__(self, state: TaskState) -> None:
        self._run = state.sample_id, state.epoch
        health = HEALTH.get(None)
        self._health = health or Health(Client(get_model()))
        self._health.fault(self._run, Fault(LIMIT))
        self._checked = transcript().history.event_count
        self._overflow: ContextOverflow | None = None
        self._warned_of: set[Cut] = set()
        self.replies = 0

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, LimitExceededError):
            fault = error if isinstance(error, Fault) else fault_of(error) or self._overflow
            said = error.message if isinstance(error, BadInput) else repr(error)
            self._health.fault(self._run, fault or Fault(ERROR, said))
            if fault and fault is not error:
                raise fault from None

    @property
    def model(self) -> Model:
        """The task's model, for an agent of ours. Its every call goes through `reply`."""
        return _GuardedModel(self._health.client.model, self)

    async def reply(self, send: Send) -> Reply:
        """The reply that `send` gets from the model. Raises a `Fault` if there is none to play."""
        self._overflow = None
        try:
            return self._noted(await self._health.client.reply(send))
        except ContextOverflow as overflow:
            self._overflow = overflow
            raise
        finally:
            self._checked = transcript().history.event_count

    async def check(self) -> Reply | None:
        """Judge the calls that an agent has made by itself since the last check, if any.

        Raises a `Fault` if the agent's latest reply is not to be played.
        """
        if self._overflow:
            raise self._overflow
        calls = self._health.client.calls_since(self._checked)
        self._checked = transcript().history.event_count
        return self._noted(await self._health.client.judge(calls)) if calls else None

    def played(self) -> None:
        """A turn has been played, though perhaps with no call of the task's own model."""
        self._health.usable_reply(self._run)

    def _noted(self, reply: Reply) -> Reply:
        health = self._health
        self.replies += 1
        if not reply.cut:
            health.usable_reply(self._run)
            return reply
        health.fault(self._run, Fault(CUTS[reply.cut]))
        if reply.cut not in self._warned_of:
            self._warned_of.add(reply.cut)
            logger.warning(CUTS[reply.cut].cure)
        # In an adventure a bad reply costs only a turn, so this could go on for hundreds.
        if self.replies >= MOST_CUT_REPLIES and not (health.answered or health.keep_going):
            raise Fault(CUTS[reply.cut], "To play on regardless, add -T keep_going=true.")
        return reply


class _GuardedModel(Model):
    """A model, and not an agent, since `react` compacts a conversation only for a model."""

    def __init__(self, model: Model, guard: RunGuard) -> None:
        super().__init__(model.api, model.config, model.model_args)
        self._model, self._guard = model, guard

    async def generate(self, *arguments: Any, **options: Any) -> ModelOutput:
        output = ModelOutput()

        async def send() -> ModelOutput:
            nonlocal output
            return (output := await self._model.generate(*arguments, **options))

        try:
            await self._guard.reply(send)
        except ContextOverflow as overflow:
            # Told so, an agent can shorten its conversation and go on.
            return ModelOutput.from_content(str(self), overflow.message, "model_length")
        return output
