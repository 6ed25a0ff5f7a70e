"""The provider's prompt cache, and Inspect's own cache of replies."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from batches import LABYRINTH, clean_batch, only_adventure, outcome_of
from loopback import explorer

pytestmark = pytest.mark.slow

# These match a cached prefix only where a block ends.
MARKED = [
    ("anthropic", None, {}),
    ("chat", "openrouter/anthropic/claude-sonnet-4.5", {}),
    ("chat", "openai/gpt-5.6", {"explicit_prompt_cache": True}),
    ("responses", "openai/gpt-5.6", {"explicit_prompt_cache": True}),
]


def prefix(request):
    """The system message and the log."""
    return request.messages[0][1] + request.asked[0].partition("WHERE YOU ARE\n")[0]


def test_each_turn_reads_the_last_turn_s_whole_log_from_the_cache(server):
    server.answer = explorer
    options = {"seeds": 4, "message_limit": 50, "score": False}
    LABYRINTH.run(server, **options)
    plain = server.requests
    assert all(len(blocks) == 1 for request in plain for _, blocks in request.blocks)
    assert len({prefix(request) for request in plain}) > 21, "longer than Anthropic looks back"

    for api, model, model_args in MARKED:
        server.requests, server.prefixes = [], set()
        LABYRINTH.run(server, api, model=model, model_args=model_args, **options)
        assert [request.messages for request in server.requests] == [r.messages for r in plain]
        for before, request in pairwise(server.requests):
            assert prefix(request).startswith(prefix(before))
            assert request.cached >= len(prefix(before)), model


@only_adventure
@pytest.mark.parametrize(("api", "model", "model_args"), MARKED)
def test_an_adventure_s_fixed_opening_is_cached(game, server, api, model, model_args):
    opening = "Advice. " * 1000
    Path("prompt.txt").write_text(f"{opening}SUB_SCRATCHPAD\nSUB_RESULT")
    task_args = {"prompt": "prompt.txt", "turns": 3}
    log = game.run(server, api, seeds=1, model=model, model_args=model_args, task_args=task_args)
    assert [request.cached for request in server.requests] == [0, len(opening), len(opening)]
    turns = json.loads(log.samples[0].store[game.store_key])["turns"]
    assert [request.asked for request in server.requests] == [[turn["request"]] for turn in turns]


def test_cache_replays_a_batch_and_gives_no_run_another_s_replies(game, server):
    uncached = 2 * clean_batch(game, "1-2")[1]
    first = game.run(server, seeds="1-2", epochs=2, cache=True, max_samples=1)
    assert len(server.requests) == uncached
    again = game.run(server, seeds="1-2", epochs=2, cache=True)
    assert len(server.requests) == uncached
    assert outcome_of(again) == outcome_of(first)


@only_adventure
def test_cache_does_not_trap_a_player_in_a_loop(game, server):
    server.answer = lambda request: "COMMAND: xyzzy"
    game.run(server, seeds=1, cache=True)
    assert len({request.messages for request in server.requests}) < len(server.requests) == 8
