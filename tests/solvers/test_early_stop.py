"""A fault that meets every run stops the batch, with the cause and the cure."""

import pytest
from batches import LABYRINTH, clean_batch, each_api, failing, only_adventure, printed_by_inspect
from loopback import Fail, Raw, Say

from wtd_eval.core.inputs import BadInput
from wtd_eval.tasks import stirring

pytestmark = pytest.mark.slow

CUT_OFF = Say("COMMAND: 1", stop="max_tokens")


@pytest.mark.parametrize(
    ("api", "fault", "cure"),
    [
        ("chat", Fail(402, "Insufficient Balance"), "add credit"),
        ("chat", Fail(429, "You exceeded your current quota.", "insufficient_quota"), "add credit"),
        ("anthropic", Fail(400, "Your credit balance is too low to access the API."), "add credit"),
        ("responses", Fail(404, "No such model.", "model_not_found"), "check --model"),
        ("chat", Fail(400, "Unsupported value: temperature."), "Unsupported value: temperature."),
        ("chat", Fail(400, "System role not supported"), "-T system_role=false"),
        ("chat", Fail(400, "Conversation roles must alternate user/assistant"), "system_role"),
        ("chat", Fail(400, "Your account is blocked."), "blocked the account"),
        ("chat", Fail(400, "Too long.", "context_length_exceeded"), "context window"),
        ("chat", Say("1", stop="error"), "kept failing"),
        ("chat", CUT_OFF, "Raise --max-tokens"),
        ("chat", Say("1", stop="content_filter"), "content filter"),
    ],
)
def test_three_runs_stop_a_batch(server, api, fault, cure):
    server.answer = lambda request: fault
    log = LABYRINTH.run(server, api, seeds="1-12", max_samples=1)
    assert (log.status, log.results) == ("error", None)
    assert cure in log.error.message
    assert len([sample for sample in log.samples if sample.scores]) == 3


@each_api
def test_a_wrong_key_stops_the_batch(game, server, api):
    log = game.run(server, api, seeds="1-12", model_args={"api_key": "wrong"}, max_samples=2)
    assert "The provider refused the API key" in log.error.message
    assert len(log.samples) < 10


def test_openrouter_s_402_inside_a_200_stops_the_batch(server):
    server.answer = lambda request: Raw(200, {"error": {"code": 402, "message": "No credits."}})
    log = LABYRINTH.run(server, seeds="1-12", model="openrouter/qwen/qwen3", max_samples=1)
    assert "add credit" in log.error.message


def test_credit_that_runs_out_stops_the_batch_and_keeps_the_finished_runs(server):
    paid = clean_batch(LABYRINTH, 1)[1] + 1
    server.answer = lambda r: Fail(402) if len(server.requests) > paid else LABYRINTH.player(r)
    log = LABYRINTH.run(server, seeds="1-12", max_samples=1)
    assert "add credit" in log.error.message
    assert LABYRINTH.reasons(log) == [None, *["out of credit"] * 3]


def test_faults_with_a_usable_reply_between_them_do_not_stop_the_batch(server):
    server.answer = failing(LABYRINTH.player, {1: Fail(403), 2: Fail(404), 4: Fail(400)})
    log = LABYRINTH.run(server, seeds="1-4", max_samples=1)
    assert LABYRINTH.reasons(log) == ["access denied", "model not found", "request rejected", None]


def test_faults_in_the_last_runs_do_not_cost_the_batch_its_results(server):
    _, paid = clean_batch(LABYRINTH, 1)
    server.answer = lambda r: Fail(402) if len(server.requests) > paid else LABYRINTH.player(r)
    assert LABYRINTH.metrics(LABYRINTH.run(server, seeds="1-4", max_samples=1))["unfinished"] == 3


def test_keep_going_plays_every_run(game, server):
    server.answer = lambda request: CUT_OFF
    log = game.run(server, seeds="1-4", max_samples=1, task_args={"keep_going": True})
    assert (log.status, game.reasons(log)) == ("success", [None] * 4)


@only_adventure
def test_an_adventure_does_not_spend_all_its_turns_on_cut_off_replies(game, server):
    server.answer = lambda request: CUT_OFF
    log = game.run(server, seeds=1, task_args={"turns": 100})
    assert (game.reasons(log), len(server.requests)) == (["every reply cut off"], 6)


def test_keep_going_is_true_or_false():
    with pytest.raises(BadInput, match="takes true or false, not 'maybe'"):
        stirring(keep_going="maybe")


def test_the_command_prints_the_cure_or_with_keep_going_its_summary_and_no_traceback(server):
    recovering = failing(LABYRINTH.player, dict.fromkeys(range(1, 5), Fail(402)))
    server.answer = lambda r: recovering(r) if r.body["model"] == "gpt-4o" else Fail(402)
    batch = [
        *("eval", LABYRINTH.task, "--display=plain", "-Tseeds=1-5", "--max-samples=1"),
        *(f"--model-base-url={server.url}/v1", "-Mresponses_api=false"),
    ]
    printed = printed_by_inspect(
        [*batch, "--model=openai/unpaid"], [*batch, "--model=openai/gpt-4o", "-Tkeep_going=true"]
    )
    assert "add credit" in printed and "add -T keep_going=true" in printed
    assert printed.count("Win rate") == 1 and "Win rate of openai/gpt-4o (Stirring): 0%" in printed
    assert "Finished runs: 1. Unfinished, and left out: 4." in printed
    assert "Traceback" not in printed
