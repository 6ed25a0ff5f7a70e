"""Plays one sample's run, of any game, as an agent calls the game's tools."""

from contextvars import ContextVar
from itertools import takewhile
from logging import getLogger

from anyio import CancelScope, Lock
from inspect_ai.agent import AgentState, as_solver, react
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessageTool, ChatMessageUser
from inspect_ai.solver import Generate, Solver, TaskState

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.core.spec import AnyGame, Conversation
from wtd_eval.core.tool_play import ONE_AT_A_TIME
from wtd_eval.solvers.by_tools import game_tools
from wtd_eval.solvers.game_loop import call, sample_run, tell_turn

logger = getLogger(__name__)

MOST_CALLS_AFTER_THE_END = 5
"""An agent that will not take it that the game is over is then stopped."""


class AgentRun:
    """What the tools of one sample share."""

    def __init__(self, game: AnyGame, conversation: Conversation) -> None:
        self._game, self.play = game, game.tool_play(conversation)
        self.scope = CancelScope()
        self.failure: Exception | None = None
        self.calls = self._late_calls = 0
        self._one_call = Lock()
        self._acted_on: str | None = None

    async def call(self, choice: str | None) -> str:
        """`act` with a choice, or `look` with none."""
        async with self._one_call:
            self.calls += 1
            self._late_calls += bool(self.play.run.ending)
            if self._late_calls > MOST_CALLS_AFTER_THE_END:
                self.scope.cancel()
            try:
                return self.play.look() if choice is None else await self._act(choice)
            except Exception as failure:
                # A tool bridge would hand it to the agent as a result, and play on.
                self.failure = failure
                self.scope.cancel()
                raise

    async def play_reply(self, reply: Reply) -> str:
        run = self.play.run
        played = run.played
        told = await call(self._game, self.play.act, reply)
        if run.played > played:
            tell_turn(self._game, run)
        return told

    async def _act(self, choice: str) -> str:
        asking = _message_with_several_acts()
        if asking and asking == self._acted_on:
            return self.play.idle(ONE_AT_A_TIME)
        self._acted_on = asking
        return await self.play_reply(Reply(text=choice.encode(errors="replace").decode()))

    def default_agent(self) -> Solver:
        async def go_on(state: AgentState) -> bool:
            newest = reversed(state.messages)
            # A call with wrong arguments never reaches its tool, and could be repeated for ever.
            for result in takewhile(lambda it: isinstance(it, ChatMessageTool), newest):
                if isinstance(result, ChatMessageTool) and result.error:
                    self.play.idle("")
            return bool(state.output.message.tool_calls) and not self.play.run.ending

        return as_solver(react(prompt=None, tools=game_tools(), submit=False, on_continue=go_on))


_CURRENT: ContextVar[AgentRun] = ContextVar("wtd_eval_agent_run")


def current_run() -> AgentRun:
    if run := _CURRENT.get(None):
        return run
    raise BadInput("game_tools() work only for an agent inside wtd_eval.solvers.play_by_tools.")


async def play_run(state: TaskState, generate: Generate, agent: Solver | None) -> None:
    state.metadata["played_by"] = "tools"
    async with sample_run(state) as (game, conversation):
        _CURRENT.set(run := AgentRun(game, conversation))
        agent = agent or run.default_agent()
        system = [message for message in state.messages if message.role == "system"]
        # As the input, it outlasts a compaction. Its metadata keeps `--cache` to one game.
        whose = {"seed": state.sample_id, "epoch": state.epoch}
        opening = ChatMessageUser(content=run.play.opening(), source="input", metadata=whose)
        state.messages = [*system, opening]
        with run.scope:
            while True:
                state = await agent(state, generate)
                if conversation.ending or not (reminder := run.play.stop()):
                    break
                # The agent will put its own system message in again.
                told = (message for message in state.messages if message.role != "system")
                state.messages = [*system, *told, ChatMessageUser(content=reminder)]
                state.completed = False
        if run.failure:
            raise run.failure
        if not run.calls:
            logger.warning(
                "The agent never called a tool of the game. Check that it was given game_tools(), "
                "and that the model and its server can call tools."
            )


def _message_with_several_acts() -> str | None:
    """What names the model's latest message, if that calls `act` more than once."""
    event = next(iter(transcript().history.events_since_last(ModelEvent)), None)
    if not isinstance(event, ModelEvent) or event.output.empty:
        return None
    # A bridge puts its server's name before a tool's.
    names = [call.function.rpartition("_")[2] for call in event.output.message.tool_calls or []]
    return event.uuid if names.count("act") > 1 else None
