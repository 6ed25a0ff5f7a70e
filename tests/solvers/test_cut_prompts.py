"""A server that cuts a prompt in silence is caught, and no other server is accused."""

from pathlib import Path

import pytest
from batches import ADVENTURE, LABYRINTH
from inspect_ai import eval
from inspect_ai.model import ChatMessageUser, get_model
from inspect_ai.solver import solver
from loopback import Fail, Say, explorer

from wtd_eval.solvers import play

pytestmark = pytest.mark.slow

CUT = "prompt cut by the server"


def counting(count, player=explorer):
    """A server that reports `count(request)` input tokens, or else that usage."""

    def answer(request):
        counted = count(request)
        usage = {"prompt_tokens": counted} if type(counted) is int else counted
        return Say("OK" if is_probe(request) else player(request), usage=usage)

    return answer


def is_probe(request):
    return request.body.get("max_tokens") == 16


def like_ollama(window):
    """It drops the oldest messages but the system's, and then whatever still does not fit."""

    def count(request):
        system = sum(len(text) for role, text in request.messages if role == "system")
        rest = [len(text) for role, text in request.messages if role != "system"]
        while len(rest) > 1 and (system + sum(rest)) // 4 > window:
            rest.pop(0)
        return min((system + sum(rest)) // 4, window)

    return count


def halving(window):
    return lambda request: size if (size := request.size // 4) <= window else window // 2 + 2


def played(server):
    return [request for request in server.requests if not is_probe(request)]


@pytest.mark.parametrize("count", [like_ollama(2048), like_ollama(1500), halving(3000)])
def test_a_cut_first_request_is_never_played_and_stops_the_batch(server, count):
    server.answer = counting(count)
    log = LABYRINTH.run(server, seeds="1-100", max_samples=1)
    assert LABYRINTH.reasons(log) == [CUT] * 3
    assert len(played(server)) == 3
    assert "OLLAMA_CONTEXT_LENGTH=16384" in log.error.message


@pytest.mark.parametrize("options", [{}, {"chat": True}])
@pytest.mark.parametrize("cutting", [like_ollama, halving])
def test_a_run_that_outgrows_the_window_is_caught_at_once(server, cutting, options):
    server.answer = counting(cutting(5200))
    log = LABYRINTH.run(server, seeds=4, task_args=options)
    assert LABYRINTH.reasons(log) == [CUT]
    assert 1 <= sum(request.size // 4 > 5200 for request in played(server)) <= 2


@pytest.mark.parametrize("game", [ADVENTURE], ids=["adventure"], indirect=True)
def test_a_reminder_that_pushes_out_the_prompt_is_caught(game, server):
    Path("prompt.txt").write_text("Advice. " * 500 + "SUB_SCRATCHPAD\nSUB_RESULT")
    server.answer = counting(like_ollama(1500), lambda request: "Hmm. " * 500)
    log = game.run(server, seeds=1, task_args={"prompt": "prompt.txt"})
    assert (game.reasons(log), len(played(server))) == ([CUT], 2)


def test_a_check_that_fails_does_not_clear_the_server(server):
    cutting = counting(like_ollama(2048), LABYRINTH.player)
    server.answer = lambda r: Fail(503) if is_probe(r) and len(played(server)) == 1 else cutting(r)
    log = LABYRINTH.run(server, seeds="1-2", max_samples=1)
    assert LABYRINTH.reasons(log) == ["server failure", CUT]


def test_a_server_that_rejects_the_check_is_not_accused(server):
    terse = counting(lambda request: request.size // 9, LABYRINTH.player)
    server.answer = lambda r: Fail(400, "max_tokens is too small.") if is_probe(r) else terse(r)
    assert LABYRINTH.reasons(LABYRINTH.run(server, seeds=1)) == [None]
    assert sum(map(is_probe, server.requests)) == 1


def leaving_out_the_cache(reported):
    """It caches the start that a request shares with the last, and counts only the rest."""
    last = ""

    def count(request):
        nonlocal last
        text = "".join(text for _, text in request.messages)
        shared = next((at for at in range(len(last)) if text[at : at + 1] != last[at]), len(last))
        last, details = text, {"cached_tokens": shared // 4 if reported else 0}
        return {"prompt_tokens": (len(text) - shared) // 4, "prompt_tokens_details": details}

    return count


HEALTHY = {
    "no usage": (lambda request: False, 0),
    "zeros": (lambda request: 0, 0),
    "a placeholder": (lambda request: 1, 0),
    "a terse tokenizer": (lambda request: request.size // 6, 0),
    "cached tokens apart": (leaving_out_the_cache(True), 2),
    # Two probes for each 500 tokens by which the longest request grows.
    "cached tokens unreported": (leaving_out_the_cache(False), 16),
}


@pytest.mark.parametrize("kind", HEALTHY)
def test_a_healthy_server_is_not_accused_and_is_seldom_tested(server, kind):
    count, most_probes = HEALTHY[kind]
    server.answer = counting(count)
    assert LABYRINTH.reasons(LABYRINTH.run(server, seeds=4)) == [None]
    assert sum(map(is_probe, server.requests)) <= most_probes


def test_a_count_that_only_happens_to_be_a_power_of_two_is_cleared(server):
    server.answer = counting(
        lambda r: 4096 + (r.size - server.requests[0].size) // 4, LABYRINTH.player
    )
    assert LABYRINTH.reasons(LABYRINTH.run(server, seeds=1)) == [None]
    assert sum(map(is_probe, server.requests)) == 2


def test_requests_that_shrink_raise_no_suspicion(server):
    server.answer = counting(lambda request: request.size // 3)
    assert LABYRINTH.reasons(LABYRINTH.run(server, seeds=4, task_args={"history": 2})) == [None]
    assert not any(map(is_probe, server.requests))


@solver
def sending(text):
    async def solve(state, generate):
        state.output = await get_model().generate([ChatMessageUser(content=text)])
        return state

    return solve


@pytest.mark.parametrize(
    ("text", "reason"), [("Word. " * 300, None), ("Word. " * 9000, CUT)], ids=["short", "long"]
)
def test_an_agent_is_judged_by_what_it_sends(server, text, reason):
    server.answer = counting(like_ollama(8192), lambda request: "Hmm.")
    options = server.options("chat") | {"task_args": {"seeds": 1}, "solver": play(sending(text))}
    assert LABYRINTH.reasons(*eval(LABYRINTH.task, **options)) == [reason]


def test_after_the_cure_cache_does_not_repeat_the_cut(server):
    for window, reason in [(2048, CUT), (16384, None)]:
        server.answer = counting(like_ollama(window), LABYRINTH.player)
        assert LABYRINTH.reasons(LABYRINTH.run(server, seeds=1, cache=True)) == [reason]
