"""The solver that plays any game by requests, as the official protocol does."""

from inspect_ai.agent import Agent
from inspect_ai.solver import Generate, Solver, TaskState, chain, solver


@solver
def play(agent: Solver | Agent | list[Solver] | None = None) -> Solver:
    """Play a sample's game to its end, and leave the run's record in the sample's store.

    Args:
        agent: Answers each request in the model's place, with any tools of its own. It finds the
            request in `state.messages`, and leaves its reply in `state.output`.
    """
    own = None if agent is None else chain(agent)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        async def answer(state: TaskState) -> TaskState:
            return await (own(state, generate) if own else generate(state, tool_calls="none"))

        from wtd_eval.solvers.game_loop import play_run

        await play_run(state, answer)
        return state

    return solve
