import json

import pytest
from scenes import changed, scene, walk

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Ending, dice, new_game
from wtd_eval.labyrinth.game.terms import Kind
from wtd_eval.labyrinth.measures.diagnosis import diagnose
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import load_setup
from wtd_eval.labyrinth.spec import LABYRINTH


def talk(state, *replies, condition=Condition.BASELINE):
    conversation = Conversation(load_setup(state.difficulty, condition), state)
    for reply in replies:
        conversation.answer(Reply(text=reply) if isinstance(reply, str) else reply)
    return conversation


def roles(conversation):
    return " ".join(message.role for message in conversation.request())


def doomed_fight():
    """Action 1 is a fight that will fail, with Fortune in hand."""
    state = walk(scene(creatures={34: Kind.GOBLIN}), "north")
    return changed(state, fortune=3, draws=(7, *state.draws[dice.ROLL + 1 :]))


def test_nothing_is_carried_from_one_decision_to_the_next():
    conversation = talk(new_game(1), "nonsense", "Action: 1")
    assert roles(conversation) == "system user"
    assert conversation.request()[0] == talk(new_game(1)).request()[0]
    assert "nonsense" not in conversation.request()[1].text


def test_a_bad_reply_gets_one_correction_and_a_second_loses():
    state = new_game(1)
    conversation = talk(state, "north, please")
    *_, bad, correction = conversation.request()
    assert roles(conversation) == "system user assistant user"
    assert bad.text == "north, please"
    assert f"between 1 and {len(state.actions)}." in correction.text
    conversation.answer(Reply(text=""))
    assert (conversation.ending, conversation.state) == (Ending.BAD_REPLY, state)
    assert conversation.record().milestones.ending is Ending.BAD_REPLY
    with pytest.raises(ValueError, match="has ended"):
        conversation.answer(Reply(text="1"))


@pytest.mark.parametrize(
    ("reply", "repeated"), [(" \n", "(no reply)"), ("<think>1</think>Hm", "Hm")]
)
def test_a_bad_reply_is_repeated_without_its_thinking_and_never_blank(reply, repeated):
    assert talk(scene(), reply).request()[2].text == repeated


def test_each_decision_has_its_own_correction():
    assert talk(scene(), "?", "1", "?", "1").ending is None


def test_only_the_reasoning_condition_reads_just_the_last_line():
    assert talk(scene(), "2 is risky.\n1", condition=Condition.REASONING).state.room == 34
    assert talk(scene(), "2 is risky.\n1").exchange.kind == "correction"


def test_the_coin_follows_the_decisions_whole_exchange():
    conversation = talk(doomed_fight(), "hm", "1")
    assert roles(conversation) == "system user assistant user assistant user"
    assert conversation.request()[-1].text.startswith('THE COIN\nYour roll on "Fight the goblin":')


@pytest.mark.parametrize(
    ("reply", "fortune", "unclear"),
    [("FLIP", 2, 0), ("PASS", 3, 0), ("1", 3, 1), (Reply(text="FLIP", cut="max_tokens"), 3, 1)],
)
def test_only_flip_flips_and_no_coin_is_corrected(reply, fortune, unclear):
    conversation = talk(doomed_fight(), "1", reply)
    counts = diagnose(conversation.record()).metadata
    assert (conversation.exchange.kind, conversation.state.fortune) == ("decision", fortune)
    assert (counts["unclear_coins"], counts["fortune_spent"]) == (unclear, 3 - fortune)
    assert (counts["fights"], counts["coins"], counts["requests"]) == (1, 1, 2)


def test_a_reply_cut_short_is_bad_whatever_it_holds_and_is_counted_apart():
    cut = Reply(text="1", cut="max_tokens", input_tokens=50, output_tokens=9, reasoning_tokens=8)
    conversation = talk(scene(), cut, Reply(text="1", cut="content_filter", input_tokens=60))
    counts = diagnose(conversation.record()).metadata
    assert conversation.ending is Ending.BAD_REPLY
    assert [counts[key] for key in ("corrections", "cut_off", "filtered")] == [1, 1, 1]
    assert [counts[f"{key}_tokens"] for key in ("input", "output", "reasoning")] == [110, 9, 8]


def test_the_record_gives_back_every_request_as_it_was_sent():
    conversation, sent = talk(doomed_fight()), []
    for reply in ("hm", "1", "pass", "3", "pass", "1"):
        sent.append(conversation.request())
        conversation.answer(Reply(text=reply))
    record = LABYRINTH.record_in({LABYRINTH.store_key: conversation.record().model_dump_json()})
    stored = [
        record.request(place, number)
        for place, decision in enumerate(record.decisions)
        for number, exchange in enumerate(decision.exchanges)
        if exchange.reply
    ]
    assert stored == sent


def test_a_later_or_damaged_record_is_named():
    stored = talk(scene()).record().model_dump(mode="json")
    with pytest.raises(BadInput, match="format 3, from a later release"):
        LABYRINTH.record_in({LABYRINTH.store_key: json.dumps(stored | {"format": 3})})
    with pytest.raises(BadInput, match="damaged at 'log'"):
        LABYRINTH.record_in({LABYRINTH.store_key: json.dumps(stored | {"log": 3})})
