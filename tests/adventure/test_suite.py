"""Several stories as one task, and the three kinds of memory."""

import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from wtd_eval.adventure.conversation import Conversation
from wtd_eval.adventure.options import load_setup
from wtd_eval.adventure.spec import ADVENTURE
from wtd_eval.cli import main
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.tasks import adventure


def out_of(maximum):
    return f"""'score': print "You have scored ", points, " out of {maximum}.^";"""


@pytest.fixture
def folder(tiny, tmp_path):
    """One `gain` is a half of one story, a quarter of the next, and a tenth of the third."""
    for name, maximum in {"half": 10, "quarter": 20, "tenth": 50}.items():
        tiny(out_of(maximum), name=name)
    return tmp_path


def report(folder, *options):
    command = ["report", str(folder / "logs"), *map(str, options)]
    return CliRunner().invoke(main, command, catch_exceptions=False).stdout


def test_a_folder_gives_a_sample_for_each_story_and_seed_and_one_number(run, puppet, folder):
    (folder / "tenth.toml").write_text('"Gained" = "Gained."')
    puppet.follow(["gain"])
    log = run(story=str(folder), turns=1, seeds="1-2")
    assert [sample.id for sample in log.samples] == [
        f"{name}:{seed}" for name in ("half", "quarter", "tenth") for seed in (1, 2)
    ]
    metrics = log.results.scores[0].metrics
    assert metrics["progress"].value == pytest.approx((0.5 + 0.25 + 1) / 3)

    # More seeds of the same stories say nothing more about other stories.
    fewer = run(story=str(folder), turns=1).results.scores[0].metrics
    assert fewer["progress_lower"].value == metrics["progress_lower"].value


def test_a_broken_story_stops_no_other(run, puppet, folder, tiny):
    (folder / "empty.z5").write_bytes(b"")
    tiny(out_of(10) + "'crash': print 1 / spare;", name="crashes")
    puppet.follow(["gain", "crash"])
    log = run(story=str(folder), turns=2)
    metrics = log.results.scores[0].metrics
    assert (metrics["progress_stories"].value, metrics["unfinished"].value) == (3, 1)

    shown = report(folder, "-o", folder / "page.html")
    assert "The suite left out empty.z5" in " ".join(shown.split())
    assert all(name in shown for name in ("Progress by story", "half", "quarter", "tenth"))


def test_a_list_is_a_suite_and_one_story_keeps_its_ids(folder):
    stories = [str(folder / "half.z5"), str(folder / "tenth.z5")]
    assert [sample.id for sample in adventure(story=stories).dataset] == ["half:1", "tenth:1"]
    assert [sample.id for sample in adventure(story=stories[0]).dataset] == [1]
    with pytest.raises(BadInput, match="belong to one story"):
        adventure(story=stories, hints={1: "Gain."})
    with pytest.raises(BadInput, match=r"nine\.z5: No such file"):
        adventure(story=[*stories, "nine.z5"])


REPLIES = [f"Note {n}.\nCOMMAND: {command}" for n, command in enumerate(["gain", "look", "x", "y"])]


def test_a_transcript_holds_the_whole_game_and_only_ever_grows(run, puppet, folder):
    puppet.recite(REPLIES)
    log = run(story=str(folder / "half.z5"), turns=4, memory="transcript")
    *_, third, fourth = puppet.requests
    assert fourth[: len(third)] == third
    assert [text for role, text in fourth if role == "assistant"] == REPLIES[:3]
    assert "scratchpad" not in fourth[0][1]
    record = ADVENTURE.record_in(log.samples[0].store)
    assert [(each.role, each.text) for each in record.request(3)] == fourth


def test_a_number_keeps_only_the_last_turns(tiny):
    with closing(Conversation(load_setup(story=tiny(), memory=2), 1)) as run:
        for text in REPLIES[:3]:
            run.answer(Reply(text=text))
        first, *rest = run.request()
    assert "Gained." in first.text
    assert "A tiny story" not in first.text
    assert [each.text for each in rest if each.role == "assistant"] == REPLIES[1:3]


@pytest.mark.parametrize("memory", ["notes", 0, -1, 2.5])
def test_any_other_memory_is_refused(frotz, memory):
    with pytest.raises(BadInput, match="option memory takes"):
        adventure(memory=memory)


def test_the_report_pairs_one_memory_with_another(run, puppet, folder):
    for memory, command in {"scratchpad": "look", "transcript": "gain"}.items():
        puppet.answer = lambda _, command=command: f"COMMAND: {command}"
        run(story=str(folder), turns=1, memory=memory)
    (group,) = json.loads(report(folder, "--json"))["groups"]
    (comparison,) = group["comparisons"]
    assert comparison["pairs"] == 3
    gap = comparison["scores"]["progress"]["difference"]["value"]
    assert abs(gap) == pytest.approx((0.5 + 0.25 + 0.1) / 3)
