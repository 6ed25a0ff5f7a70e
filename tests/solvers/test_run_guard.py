"""In one long conversation with tools, a server's faults are met as in any other run."""

import pytest
from batches import failing
from inspect_ai import eval, task_with
from inspect_ai.agent import AgentState, react
from inspect_ai.model import ChatMessageUser, CompactionTrim
from inspect_ai.scorer import includes
from inspect_ai.solver import solver
from inspect_ai.tool import ToolDef
from loopback import Call, Fail
from windows import dropping_messages, refusing, serve, tokens

from wtd_eval.solvers.batch_health import noting_faults
from wtd_eval.solvers.run_guard import RunGuard
from wtd_eval.tasks import stirring

pytestmark = pytest.mark.slow

STEPS = 8
BROKEN = Call("step", stop="error")
either = pytest.mark.parametrize("ours", [True, False], ids=["our agent", "a user's agent"])


def stepping(request):
    return Call("step", stop="tool_calls")


@solver
def walk(ours, threshold=None):
    async def solve(state, generate):
        guard, faults = RunGuard(state), []
        state.store.set("steps", 0)

        async def step() -> str:
            """Take a step."""
            await guard.check()
            state.store.set("steps", state.store.get("steps") + 1)
            return "A passage. " * 100

        async def go_on(_):
            return state.store.get("steps") < STEPS

        agent = react(
            tools=[ToolDef(step)],
            model=guard.model if ours else None,
            submit=False,
            on_continue=go_on,
            compaction=threshold and CompactionTrim(threshold=threshold, preserve=0.3),
        )
        try:
            with noting_faults(faults.append), guard:
                await agent(AgentState(messages=[ChatMessageUser(content="Walk. " * 200)]))
                await guard.check()
        finally:
            state.store.set("faults", faults)
        return state

    return solve


def walked(server, ours, seeds=1, **options):
    task = task_with(stirring(seeds=seeds), solver=walk(ours, **options), scorer=includes())
    (log,) = eval(task, max_samples=1, log_realtime=False, **server.options("chat"))
    return [(run.store["steps"], *run.store["faults"]) for run in log.samples]


@either
def test_a_step_from_a_cut_prompt_is_never_taken(server, ours):
    serve(server, dropping_messages(1500), stepping)
    ((steps, fault),) = walked(server, ours)
    assert fault == "prompt cut by the server"
    assert steps == sum(tokens(request) <= 1500 for request in server.requests) == 4


@pytest.mark.parametrize(("ours", "end"), [(True, (STEPS,)), (False, (6, "server failure"))])
def test_a_failure_inside_a_200_is_never_played(server, ours, end):
    server.answer = failing(stepping, {7: BROKEN})
    assert walked(server, ours) == [end]


@either
def test_an_overflow_leaves_the_run_unfinished(server, ours):
    serve(server, refusing(1500), stepping)
    assert walked(server, ours) == [(4, "context overflow")]


def test_compaction_recovers_from_an_overflow(server, monkeypatch):
    async def count(self, messages, config=None):  # Inspect's own would fetch a vocabulary.
        return len(str(messages)) // 4

    monkeypatch.setattr("inspect_ai.model.Model.count_tokens", count)
    serve(server, refusing(1500), stepping)
    assert walked(server, True, threshold=100_000) == [(STEPS,)]
    assert any(tokens(request) >= 1500 for request in server.requests)


@either
def test_three_refused_runs_stop_the_batch(server, ours):
    server.answer = lambda request: Fail(402)
    assert walked(server, ours, seeds="1-5") == [(0, "out of credit")] * 3
