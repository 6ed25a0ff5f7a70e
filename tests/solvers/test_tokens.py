"""A request's tokens are the same however its server counts them, and whoever paid for them."""

import json

import pytest
from batches import LABYRINTH
from inspect_ai.model import ModelUsage
from loopback import Say

from wtd_eval.serving.model_output import Tokens, tokens_of


def as_inspect_reads(prompt, completion, total, cached=0, reasoning=None):
    return ModelUsage(
        input_tokens=prompt - cached,
        output_tokens=completion,
        total_tokens=total,
        input_tokens_cache_read=cached,
        reasoning_tokens=reasoning,
    )


@pytest.mark.parametrize("cached", [0, 1000, 4000])
@pytest.mark.parametrize(
    ("completion", "reasoning"),
    [(2730, 2700), (30, 2700), (30, None)],
    ids=["reasoning within", "reasoning beside", "reasoning only in the total"],
)
@pytest.mark.parametrize("cache_apart", [False, True])
def test_every_way_of_counting_gives_the_same_tokens(cached, completion, reasoning, cache_apart):
    prompt = 5000 - cached * cache_apart
    tokens = tokens_of(as_inspect_reads(prompt, completion, 7730, cached, reasoning))
    if cache_apart and cached == 1000 and reasoning is None:  # Nothing tells the two apart.
        assert tokens.input + tokens.output == 7730
    else:
        assert tokens == Tokens(5000, cached, 2730, 2700)


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        (None, (0, 0, 0, 0)),
        (as_inspect_reads(1000, 10, 1010, cached=4000), (5000, 4000, 10, 0)),
        (as_inspect_reads(100, 30, 0, reasoning=2700), (100, 0, 2730, 2700)),
        (as_inspect_reads(900, 30, 994, cached=64, reasoning=64), (900, 64, 94, 64)),
        (ModelUsage(input_tokens=5, input_tokens_cache_write=95, total_tokens=100), (100, 0, 0, 0)),
    ],
)
def test_a_total_that_is_missing_or_short_loses_no_tokens(usage, tokens):
    assert tokens_of(usage) == tokens


def test_a_reply_from_the_cache_keeps_its_tokens(server):
    def answer(request):
        total = {"total_tokens": request.size // 4 + 2730}
        return Say(LABYRINTH.player(request), output_tokens=30, usage=total)

    server.answer = answer
    fresh, cached = (LABYRINTH.run(server, seeds=1, cache=True).samples[0] for _ in range(2))
    calls = [event for event in cached.events if event.event == "model"]
    assert {call.cache for call in calls} == {"read"}
    assert not cached.model_usage
    assert cached.store == fresh.store
    assert json.dumps(cached.store).count("2730") >= len(calls) == len(server.requests)
    sent = sum(request.size // 4 for request in server.requests)
    assert sum(tokens_of(call.output.usage).input for call in calls) == sent
