"""The solver in which an agent plays a whole game through tools, and those tools."""

from inspect_ai.agent import Agent
from inspect_ai.solver import Generate, Solver, TaskState, chain, solver
from inspect_ai.tool import Tool, ToolDef


@solver
def play_by_tools(agent: Solver | Agent | list[Solver] | None = None) -> Solver:
    """Have an agent play a sample's game to its end, in one lasting conversation.

    Args:
        agent: It finds the rules and the first turn in `state.messages`, and must have been given
            `game_tools()`. The default is Inspect's `react` agent with those tools alone.
    """
    own = None if agent is None else chain(agent)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        from wtd_eval.solvers.tool_loop import play_run

        await play_run(state, generate, own)
        return state

    return solve


def game_tools() -> list[Tool]:
    """`act` and `look`, for an agent inside `play_by_tools`. They play its sample's game."""
    from wtd_eval.core import tool_play
    from wtd_eval.solvers.tool_loop import current_run

    async def act(choice: str) -> str:
        return await current_run().call(choice)

    async def look() -> str:
        return await current_run().call(None)

    # A result is never shortened, since its end is the list of actions.
    return [
        ToolDef(act, "act", tool_play.ACT, {"choice": tool_play.CHOICE}, max_output=0).as_tool(),
        ToolDef(look, "look", tool_play.LOOK, {}, max_output=0).as_tool(),
    ]
