"""A log of each released format. Every later release must open them whole, so never remake them."""

import json

import pytest
from click.testing import CliRunner
from inspect_ai import score
from inspect_ai.log import read_eval_log
from paths import FIXTURES
from replays import requests_of

from wtd_eval.cli import main
from wtd_eval.labyrinth.spec import LABYRINTH as LABYRINTH_SPEC
from wtd_eval.scorers import outcome, progress, solved

LABYRINTH = FIXTURES / "labyrinth-format-1.eval"
ADVENTURE = FIXTURES / "adventure-format-1.eval"
CHAT = FIXTURES / "labyrinth-format-2.eval"
PUZZLES = FIXTURES / "puzzles-format-1.eval"
MEMORY = FIXTURES / "adventure-format-1-memory.eval"


def wtd(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("path", [LABYRINTH, CHAT])
def test_the_record_still_gives_every_request(path):
    for sample in read_eval_log(path, resolve_attachments=True).samples:
        record = LABYRINTH_SPEC.record_in(sample.store)
        assert requests_of(sample) == [
            [[message.role, message.text] for message in record.request(place, number)]
            for place, decision in enumerate(record.decisions)
            for number in range(len(decision.exchanges))
        ]


def test_the_adventure_scores_as_it_did():
    path, scorers = ADVENTURE, [progress]

    def scores(log):
        added = {"metadata": {"game_overs", "starting_game_score"}}
        every = (it for sample in log.samples for it in sample.scores.values())
        return [it.model_dump_json(exclude=added) for it in every]

    log = read_eval_log(path)
    again = score(
        log, [it() for it in scorers], model="wtd/random", action="overwrite", display="none"
    )
    assert scores(again) == scores(read_eval_log(path))


def test_they_are_reported():
    groups = json.loads(wtd("report", LABYRINTH, ADVENTURE, "--references=none", "--json"))[
        "groups"
    ]
    labyrinth, adventure = (group["standings"][0] for group in groups)
    assert labyrinth["endings"] == {"caught": 1}
    assert labyrinth["unfinished_reasons"] == {"context overflow": 1}
    assert adventure["scores"]["progress"]["value"] == 0.1


@pytest.mark.parametrize(
    ("path", "scorer", "title"),
    [
        (CHAT, outcome, "Stirring, chat, 4 turns, Heart marked"),
        (PUZZLES, solved, "Puzzles"),
        (MEMORY, progress, "fogbell.z5"),
    ],
)
def test_those_of_task_version_2_are_scored_reported_and_exported(path, scorer, title, tmp_path):
    (sample,) = read_eval_log(path, resolve_attachments=True).samples
    options = {"model": "wtd/random", "action": "overwrite", "display": "none"}
    (again,) = score(read_eval_log(path), scorer(), **options).samples[0].scores.values()
    assert again.value == next(iter(sample.scores.values())).value
    assert (
        json.loads(wtd("report", path, "--references=none", "--json"))["groups"][0]["title"]
        == title
    )
    wtd("export", path, "-o", tmp_path / "rows.jsonl")
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    sent = [[[it["role"], it["content"]] for it in row["messages"][:-1]] for row in rows]
    assert sent == requests_of(sample)


@pytest.mark.parametrize(
    ("path", "verdict"), [(LABYRINTH, "Caught by the thing"), (ADVENTURE, "Ran out of turns")]
)
def test_they_are_replayed(path, verdict, tmp_path):
    wtd("replay", path, "-o", tmp_path / "page.html")
    assert verdict in (tmp_path / "page.html").read_text(encoding="utf-8")
