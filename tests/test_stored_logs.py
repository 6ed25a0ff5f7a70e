"""Logs from the first release. Every later one must open them whole, so never remake them."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from inspect_ai import score
from inspect_ai.log import read_eval_log
from replays import requests_of

from wtd_eval.cli import main
from wtd_eval.labyrinth.spec import LABYRINTH as LABYRINTH_SPEC
from wtd_eval.scorers import progress

LABYRINTH = Path(__file__).with_name("fixtures") / "labyrinth-format-1.eval"
ADVENTURE = LABYRINTH.with_name("adventure-format-1.eval")


def wtd(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_record_still_gives_every_request():
    for sample in read_eval_log(LABYRINTH, resolve_attachments=True).samples:
        record = LABYRINTH_SPEC.record_in(sample.store)
        assert requests_of(sample) == [
            [[message.role, message.text] for message in record.request(place, number)]
            for place, decision in enumerate(record.decisions)
            for number in range(len(decision.exchanges))
        ]


def test_the_adventure_scores_as_it_did():
    path, scorers = ADVENTURE, [progress]

    def scores(log):
        added = {"metadata": {"game_overs"}}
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
    ("path", "verdict"), [(LABYRINTH, "Caught by the thing"), (ADVENTURE, "Ran out of turns")]
)
def test_they_are_replayed(path, verdict, tmp_path):
    wtd("replay", path, "-o", tmp_path / "page.html")
    assert verdict in (tmp_path / "page.html").read_text(encoding="utf-8")
