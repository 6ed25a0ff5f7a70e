import pickle
import warnings

import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from inspect_ai import eval
from loopback import Loopback

from wtd_eval.core.splits import TRAINING_SEEDS
from wtd_eval.puzzles.skills import kind_of
from wtd_eval.tasks import puzzles

ID = "wtd_eval.env:WhatTheDarkTellsPuzzles-v0"


def test_it_passes_gymnasiums_checks_with_no_warning():
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(ID, level=1, reveal=True).unwrapped)


@pytest.mark.slow
def test_its_request_is_that_of_a_real_eval(tmp_path):
    with Loopback(lambda _: "1") as server:
        options = server.options("chat") | {"log_dir": str(tmp_path), "display": "none"}
        eval("wtd_eval/puzzles_reasoning", task_args={"seeds": 2}, **options)
    _, info = gymnasium.make(ID, condition="reasoning", split="test").reset(seed=2)
    sent = server.requests[-1].messages
    assert info["messages"] == [{"role": role, "content": text} for role, text in sent]


@pytest.mark.parametrize(
    ("condition", "reply", "ending"),
    [
        ("baseline", "**{right}**", "right"),
        ("baseline", "{wrong}", "wrong"),
        ("baseline", "Not {wrong}, I think.\n{right}", "bad_reply"),
        ("reasoning", "Not {wrong}, I think.\n{right}", "right"),
    ],
)
def test_one_reply_ends_it_even_in_a_pickled_copy(condition, reply, ending):
    env = gymnasium.make(ID, condition=condition, reveal=True)
    answer = env.reset(seed=1)[1]["hidden"]["answer"]
    env = pickle.loads(pickle.dumps(env))
    _, reward, over, truncated, info = env.step(reply.format(right=answer, wrong=answer + 1))
    assert (reward, over, truncated, info["ending"]) == (ending == "right", True, False, ending)
    with pytest.raises(ResetNeeded):
        env.step("1")


def test_info_keeps_the_answer_back_unless_asked():
    env = gymnasium.make(ID, skill="Map", level=1)
    assert env.reset(seed=1)[1].keys() == {"messages", "skill", "level"}
    info = env.step("0")[4]
    assert info.keys() == {"messages", "skill", "level", "outcome", "ending", "seed"}
    assert (info["skill"], info["level"], info["seed"] in TRAINING_SEEDS) == ("map", 1, True)


@pytest.mark.parametrize("only", [{}, {"skill": "hazards"}, {"skill": "map", "level": "1,3"}])
def test_consecutive_numbers_give_different_puzzles_until_the_split_is_used_up(only, monkeypatch):
    def drawn(split, numbers):
        env, seeds = gymnasium.make(ID, split=split, **only).unwrapped, []
        monkeypatch.setattr(env, "_start", lambda seed, epoch: seeds.append(seed))
        monkeypatch.setattr(env, "_observe", lambda run: None)
        for number in numbers:
            env.reset(seed=number)
        return seeds

    own = [sample.id for sample in puzzles(**only).dataset]
    assert drawn("test", range(1, len(own) + 1)) == own
    for first in (0, 17, 10**12):
        assert sorted(drawn("test", range(first, first + len(own)))) == own
    trained = drawn("train", range(100))
    assert len(set(trained)) == 100
    assert all(seed in TRAINING_SEEDS for seed in trained)
    assert drawn("train", trained) == trained
    assert set(map(kind_of, trained)) == set(map(kind_of, own))
