"""A batch that is retried, killed, spread out or scored again comes to the same results."""

import json
import os
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from batches import (
    ADVENTURE,
    INSPECT,
    LABYRINTH,
    clean_batch,
    failing,
    only_adventure,
    outcome_of,
    printed_by_inspect,
    transcripts,
)
from inspect_ai import eval, eval_retry, eval_set
from inspect_ai.log import list_eval_logs, read_eval_log
from loopback import Break, Fail

pytestmark = pytest.mark.slow


def asked(server):
    """The requests since this was last called."""
    requests, server.requests = server.requests, []
    return [request.messages for request in requests]


def requests_of(log, *seeds):
    by_seed = dict(zip((sample.id for sample in log.samples), transcripts(log), strict=True))
    return [tuple(messages) for seed in seeds for messages, _ in by_seed[seed]]


def as_set(game, server, seeds="1-3", task_args=None, **options):
    task_args = game.task_args | {"seeds": seeds} | (task_args or {})
    done, (log,) = eval_set(
        game.task,
        "set",
        task_args=task_args,
        max_samples=1,
        log_realtime=False,
        **server.options("chat"),
        **options,
    )
    return done, read_eval_log(log.location, resolve_attachments=True)


@pytest.mark.parametrize(
    ("game", "how"), [(LABYRINTH, "eval_retry"), (ADVENTURE, "eval_set")], indirect=["game"]
)
def test_only_the_run_that_failed_is_played_again(game, server, how):
    clean, _ = clean_batch(game)
    broken = len(requests_of(clean, 1)) + 2
    server.answer = lambda r: Fail(400) if len(server.requests) == broken else game.player(r)
    if how == "eval_set":
        done, log = as_set(game, server)
        assert done
    else:
        failed = game.run(server, max_samples=1)
        assert (failed.status, game.metrics(failed)["unfinished"]) == ("error", 1)
        (log,) = eval_retry(failed.location, max_samples=1)
        log = read_eval_log(log.location, resolve_attachments=True)
    first_try = requests_of(clean, 1) + requests_of(clean, 2)[:2] + requests_of(clean, 3)
    assert asked(server) == first_try + requests_of(clean, 2)
    assert (log.status, outcome_of(log)) == ("success", outcome_of(clean))


def test_a_set_does_not_pay_again_for_an_overflow(game, server):
    server.answer = lambda request: Fail(400, "Too long.", "context_length_exceeded")
    for _ in range(2):
        done, log = as_set(game, server, seeds="1-2")
        assert (done, game.metrics(log)["unfinished"], len(server.requests)) == (True, 2, 2)


EDITS = [
    (LABYRINTH, "wording", 'closing = "{} number?"'),
    (ADVENTURE, "prompt", "{} move? SUB_SCRATCHPAD SUB_RESULT"),
    (ADVENTURE, "hints", '1 = "{} way is out?"'),
    (ADVENTURE, "achievements", 'Lit = "{} lamp is lit"'),
]


@pytest.mark.parametrize(("game", "option", "text"), EDITS, indirect=["game"])
def test_runs_of_an_edited_file_never_join_the_old_ones(game, server, option, text):
    """It is the `fingerprint` step in the task's plan that tells `eval_set` of the edit."""
    file, options = Path("mine.txt"), {"seeds": "1-2", "task_args": {option: "mine.txt"}}
    file.write_text(text.format("Which"))
    server.answer = lambda r: Fail(400) if len(server.requests) == 1 else game.player(r)
    done, first = as_set(game, server, retry_attempts=1, retry_immediate=False, **options)
    assert not done
    server.answer = game.player
    asked(server)

    file.write_text(text.format("What"))
    with pytest.raises(Exception, match="fresh log directory"):
        as_set(game, server, **options)
    (refused,) = eval_retry(first.location, log_dir="retried")
    assert "has changed since the batch began" in refused.error.message
    assert not asked(server)

    file.write_text(text.format("Which"), encoding="utf-8-sig")
    done, log = as_set(game, server, **options)
    assert done and asked(server) == requests_of(log, 1)


def stopped_in_the_third_run(game, server, clean, command, stop):
    """Runs the real command until its third run is under way, and gives the log that is left."""
    reached, last = threading.Event(), len(requests_of(clean, 1, 2)) + 2

    def answer(request):
        if len(server.requests) < last:
            return game.player(request)
        reached.set()
        return Break.STALL

    asked(server)
    server.answer = answer
    options = server.options("chat")
    arguments = [
        *(INSPECT, command, game.task, "--log-dir=set", "--max-samples=1"),
        *(f"-T{name}={value}" for name, value in (game.task_args | {"seeds": "1-3"}).items()),
        *(f"--model={options['model']}", f"--model-base-url={options['model_base_url']}"),
        "-Mresponses_api=false",
    ]
    # A shell's background job ignores Ctrl-C, and so would its children. A handler isn't inherited.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(arguments) as process:
        try:
            assert reached.wait(300)
            os.kill(process.pid, stop)
            process.wait(120)
        finally:
            process.kill()
    asked(server)
    server.answer = game.player
    return list_eval_logs("set")[0]


@pytest.mark.parametrize(
    ("game", "command"), [(LABYRINTH, "eval-set"), (ADVENTURE, "eval")], indirect=["game"]
)
def test_after_kill_9_no_logged_run_is_paid_for_twice(game, server, command):
    clean, _ = clean_batch(game)
    left = stopped_in_the_third_run(game, server, clean, command, signal.SIGKILL)
    assert read_eval_log(left, header_only=True).status == "started"
    if command == "eval":
        (log,) = eval_retry(left)
        log = read_eval_log(log.location, resolve_attachments=True)
    else:
        _, log = as_set(game, server)
    assert asked(server) == requests_of(clean, 3)
    assert (log.status, outcome_of(log)) == ("success", outcome_of(clean))


def test_ctrl_c_makes_no_loss_of_the_run_in_hand(server):
    game = LABYRINTH
    clean, _ = clean_batch(game)
    left = read_eval_log(stopped_in_the_third_run(game, server, clean, "eval", signal.SIGINT))
    assert left.status == "cancelled"
    assert (left.results.completed_samples, left.results.total_samples) == (2, 3)
    assert not left.samples[2].scores
    assert json.loads(left.samples[2].store[game.store_key])["unfinished"] == "interruption"
    (log,) = eval_retry(left.location)
    assert asked(server) == requests_of(clean, 3)
    assert outcome_of(read_eval_log(log.location, resolve_attachments=True)) == outcome_of(clean)


def test_twenty_at_once_equal_one_at_a_time(game, server):
    options = {"seeds": "1-10", "epochs": 2, "task_args": {"turns": 2} if game.task_args else {}}

    def brief(request):
        return "I give up." if "Turn 3 / " in request.asked[0] else game.player(request)

    server.answer = brief
    alone = game.run(server, max_connections=1, **options)
    asked(server)
    all_in = threading.Barrier(20, timeout=120)

    def answer(request):
        if any(request is first for first in server.requests[:20]):
            all_in.wait()
        return brief(request)

    server.answer = answer
    together = game.run(server, max_connections=20, **options)
    assert not all_in.broken
    assert outcome_of(together) == outcome_of(alone)
    assert transcripts(together) == transcripts(alone)


THEIR_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, mean, scorer

@scorer(metrics=[mean()])
def outcome():
    async def score(state, target):
        return Score(value=7)
    return score

@task
def theirs():
    return Task([Sample("Hello.")], scorer=outcome())
"""


@only_adventure
def test_inspect_score_gives_the_same_scores_and_leaves_another_task_s_scorer_alone(game, server):
    logs = []
    for each in (LABYRINTH, ADVENTURE):
        server.answer = failing(each.player, {2: Fail(400)})
        logs.append(each.run(server, seeds="1-2", epochs=2))
        assert each.metrics(logs[-1])["unfinished"] == 1
    Path("theirs.py").write_text(THEIR_TASK)
    server.answer = lambda request: "Hi."
    logs += eval("theirs.py", **server.options("chat"))

    files = [log.location for log in logs]
    printed_by_inspect(
        *(
            ["score", file, "--action=overwrite", f"--output-file={file}.again.eval"]
            for file in files
        )
    )
    *ours, theirs = (
        read_eval_log(f"{file}.again.eval", resolve_attachments=True) for file in files
    )
    assert list(map(outcome_of, ours)) == list(map(outcome_of, logs[:2]))
    assert theirs.samples[0].scores["outcome"].value == 7
