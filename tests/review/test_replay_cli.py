"""`wtd replay`: what it takes, what it leaves out, and what it refuses."""

import base64
import json
import re
import shutil
import zlib
from pathlib import Path

import pytest
from click.testing import CliRunner
from inspect_ai.log import read_eval_log, write_eval_log
from replays import explorer, logged

from wtd_eval.cli import main
from wtd_eval.labyrinth.spec import LABYRINTH


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder / "data"))
        return logged(folder, "stirring", explorer, task_args={"seeds": "17,3,5"}).location


@pytest.fixture(autouse=True)
def log(original, tmp_path, monkeypatch):
    """`a.eval` in the working folder, and its contents, to alter and write as another log."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(original, "a.eval")
    return read_eval_log("a.eval")


def replay(*arguments):
    return CliRunner().invoke(main, ["replay", *arguments], catch_exceptions=False)


def data():
    return json.loads(re.search(r'id="data">(.*?)</script>', Path("replay.html").read_text())[1])


def seeds():
    return [match["seed"] for match in data()["matches"]]


def test_every_run_or_those_picked():
    assert "3 runs" in replay("a.eval").output
    assert seeds() == [3, 5, 17]
    replay("a.eval", "--seed", "17", "--seed", "3-3")
    assert seeds() == [3, 17]


def rewrite(sample, **fields):
    sample.store[LABYRINTH.store_key] = json.dumps(
        json.loads(sample.store[LABYRINTH.store_key]) | fields
    )


def test_each_log_entry_and_the_system_message_are_stored_once(log):
    replay("a.eval")
    stored = json.loads(log.samples[0].store[LABYRINTH.store_key])
    side = data()["matches"][seeds().index(stored["seed"])]["sides"][0]
    unpacked = zlib.decompress(base64.b64decode(side["record"])).decode()
    assert {
        unpacked.count(json.dumps(entry, separators=(",", ":"))) for entry in stored["log"]
    } == {1}
    assert data()["systems"] == [stored["system"]]
    assert json.loads(unpacked)["system"] == 0


def test_a_json_log_and_a_folder_give_the_same_page(log):
    replay("a.eval")
    page = Path("replay.html").read_bytes()
    write_eval_log(log, "logs/b.json", format="json")
    assert "logs/b.json" in replay("logs").output
    assert Path("replay.html").read_bytes() == page


def test_a_models_name_cannot_close_the_script(log):
    log.eval.model = "x/</script></title><!--"
    write_eval_log(log, "b.eval")
    replay("b.eval")
    assert data()["players"] == [log.eval.model]
    assert log.eval.model not in Path("replay.html").read_text()


def test_runs_left_out_are_counted(log):
    del log.samples[0].store[LABYRINTH.store_key]
    write_eval_log(log, "b.eval")
    said = replay("a.eval", "b.eval").output
    assert "hold no run: 1" in said
    assert "seed and epoch: 1" in said
    assert seeds() == sorted(sample.id for sample in log.samples[1:])


@pytest.mark.parametrize(
    ("alter", "complaint"),
    [
        (lambda log: log.eval.metadata.update(difficulty="hunting"), "the difficulty differs"),
        (lambda log: log.eval.metadata.update(rules_version=99), "the rules version differs"),
        (lambda log: [sample.store.clear() for sample in log.samples], "holds no run"),
        (lambda log: rewrite(log.samples[0], format=99), "later release"),
        (lambda log: rewrite(log.samples[0], layout=None), "damaged"),
        (
            lambda log: [rewrite(s, seed=s.id + 50) for s in log.samples],
            "no seed in common",
        ),
    ],
)
def test_a_second_log_that_cannot_be_used(log, alter, complaint):
    alter(log)
    write_eval_log(log, "b.eval")
    result = replay("a.eval", "b.eval")
    assert result.exit_code == 1
    assert complaint in result.output


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("missing.eval", "cannot be opened"),
        ("a.eval --seed 4", "no run of seed 4. It has 3, 5, 17"),
        ("a.eval --seed four", "Bad seeds"),
        ("a.eval -o a.eval", "a log's name"),
        ("a.eval -o link.html", "not an HTML page"),
        ("a.eval -o notes.txt", "not an HTML page"),
        ("a.eval -o nowhere/a.html", "no folder nowhere"),
        ("a.eval -o .", "is a folder"),
        ("a.eval -o " + "x" * 300, "Cannot write the page"),
    ],
)
def test_bad_arguments_change_no_file(arguments, complaint):
    Path("notes.txt").write_text("Mine.")
    Path("link.html").symlink_to("a.eval")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = replay(*arguments.split())
    assert result.exit_code == 1
    assert complaint in result.output
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
