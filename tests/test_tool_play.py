"""The protocol of play by tools, with no agent."""

from contextlib import closing
from copy import copy

import pytest
from programs import require

from wtd_eval.adventure.spec import ADVENTURE
from wtd_eval.core import tool_play
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.prompt.readback import read_request
from wtd_eval.labyrinth.prompt.readback_tools import read_results
from wtd_eval.labyrinth.prompt.vocabulary import SECTIONS
from wtd_eval.labyrinth.spec import LABYRINTH
from wtd_eval.puzzles.spec import PUZZLES


def start(game=LABYRINTH, task="stirring", seed=3, **options):
    return game.tool_play(game.start(game.setup_of(task, options), seed, 1))


def at_a_coin():
    play = start()
    while not play.run.view.offer:
        told = play.act(LABYRINTH.demonstrate(play.run, "explorer"))
    return play, told


@pytest.fixture
def story():
    require("dfrotz", apt=["frotz"])
    play = start(ADVENTURE, "adventure", hints={2: "Try the door."})
    with closing(play.run):
        yield play


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("stirring", {}),
        ("hunting_reasoning", {"wording": "full"}),
        ("drowsing", {"heart": "marked", "size": 5, "thing": 0}),
    ],
)
def test_the_same_choices_give_the_same_record_and_the_results_tell_the_same_view(task, options):
    for seed in range(1, 5):
        play, setup = start(LABYRINTH, task, seed, **options), LABYRINTH.setup_of(task, options)
        asked, opening, results = Conversation.start(setup, seed), play.opening(), []
        for number in range(1000):
            if asked.ending:
                break
            shown = read_request([it.text for it in asked.request() if it.role == "user"])
            assert read_results(opening, [*results, play.look()]) == shown
            unreadable = number % 5 == 1 and asked.exchange.kind == "decision"
            choice = "Hmm." if unreadable else LABYRINTH.demonstrate(asked, "random")
            asked.answer(Reply(text=choice))
            results.append(play.act(choice))
        assert play.run.record() == asked.record()
        assert results[-1].endswith(tool_play.GAME_OVER)
        assert SECTIONS[-1] not in results[-1]
        assert not any(SECTIONS[3] in result or "HOW TO PLAY" in result for result in results)


def test_no_result_depends_on_what_the_view_hides():
    play = start()
    state = copy(play.run.state)
    state.hidden_flasks, state.thing = frozenset(), state.labyrinth.plinth
    other = LABYRINTH.tool_play(Conversation(play.run.setup, state))
    assert (other.opening(), other.look(), other.act("1")) == (
        play.opening(),
        play.look(),
        play.act("1"),
    )
    assert "seed" not in play.opening().lower()


def test_a_game_of_30_turns_takes_under_13000_tokens(count_tokens):
    for seed in (2, 4, 6):
        play = start(seed=seed)
        told = [play.opening()]
        while not play.run.ending and play.run.turn <= 30:
            told += [choice := LABYRINTH.demonstrate(play.run, "explorer"), play.act(choice)]
        opening, *rest = map(count_tokens, told)
        assert opening + sum(rest) * 30 / min(play.run.turn - 1, 30) < 13_000


def test_a_coin_is_asked_again_and_a_second_bad_call_loses():
    play, told = at_a_coin()
    assert told.startswith("THE COIN")
    assert play.look().endswith(told)
    assert "neither FLIP nor PASS" in play.act("maybe")
    assert play.run.view.offer
    assert "the run is lost" in play.act("3")
    assert LABYRINTH.verdict(play.run.record()).metadata["ending"] == "bad_reply"


def test_a_look_does_not_wipe_out_a_bad_choice_but_a_good_choice_does():
    play = start()
    for choice in ("", "1", "99", "1", "x"):
        play.act(choice)
    play.look()
    assert not play.run.ending
    play.act("x")
    assert play.run.ending == "bad_reply"
    assert play.act("1") == play.look() == tool_play.GAME_OVER


@pytest.mark.parametrize("coin", [False, True])
def test_a_second_stop_is_a_loss_that_every_measure_can_judge(coin):
    play = at_a_coin()[0] if coin else start()
    assert play.stop() == tool_play.REMINDER
    assert play.stop() is None
    record = play.run.record()
    scores = {name: measure.judge(record) for name, measure in LABYRINTH.measures.items()}
    assert scores["outcome"].value == {"win": 0, "retreat": 0, "loss": 1}
    assert scores["outcome"].metadata["ending"] == "abandoned"


def test_fifty_idle_calls_in_a_row_abandon_the_run():
    play = start()
    for _ in range(2):
        for _ in range(49):
            play.look()
        assert not play.run.ending
        play.act("1")
    results = [play.look() for _ in range(50)]
    assert (play.run.ending, "played nothing" in results[-1]) == ("abandoned", True)


def test_an_adventure_takes_bare_commands_and_leaves_the_same_record(story):
    opening, results = story.opening(), []
    while not story.run.ending:
        results.append(story.act(ADVENTURE.demonstrate(story.run, "").removeprefix("COMMAND: ")))
    assert story.run.record() == ADVENTURE.demonstration(story.run.setup, "", 3)
    assert story.run.opening.output in opening
    assert results[0] == f"{story.run.turns[0].scene.output}\n\n[A thought: Try the door.]"


def test_an_adventure_is_lost_to_two_bad_commands_in_a_row(story):
    assert "could not be typed" in story.act("north\nsouth")
    story.act("COMMAND: look")
    assert story.look().startswith("[Turn 2 of 100]")
    story.act("")
    story.act("x" * 200)
    verdict = ADVENTURE.verdict(story.run.record())
    assert (verdict.metadata["ending"], verdict.value["victory"]) == ("bad_reply", 0)
    assert not verdict.metadata.get("unfinished")


@pytest.mark.parametrize("options", [{"chat": True}, {"history": 3}])
def test_an_option_that_would_be_false_is_refused(options):
    with pytest.raises(BadInput, match="mean nothing"):
        start(**options).opening()


def test_a_puzzle_is_not_played_by_tools():
    with pytest.raises(BadInput, match="no play by tools in puzzles"):
        start(PUZZLES, "puzzles")
