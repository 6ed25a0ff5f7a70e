"""A reference player may be handed a run that somebody else began."""

from collections import Counter
from random import Random

import pytest
from scenes import DIFFICULTIES, random_options, wild_choice

from wtd_eval.labyrinth.game import new_game, observe, step
from wtd_eval.labyrinth.players import PLAYERS, player_named
from wtd_eval.labyrinth.self_play import play_out
from wtd_eval.labyrinth.setup import load_setup

explorer = player_named("explorer")


def positions(games, start=0):
    """The explorer gets far, even to the Heart, and wild choices take it off its usual ways."""
    for seed in range(start, start + games):
        chance, difficulty = Random(seed), DIFFICULTIES[seed % 4]
        setup = load_setup(difficulty, **random_options(chance, difficulty))
        state, wildness = setup.new_game(seed), chance.choice([0.1, 0.3, 1])
        while not state.ending and len(state.log) < 60:
            view = setup.shown(state)
            yield state, view
            wild = chance.random() < wildness or "enter" in [it.verb for it in view.actions]
            state = step(state, wild_choice(chance, view) if wild else explorer(observe(state)))


def kind_of(view):
    crossed = any(entry.action.verb == "enter" for entry in view.log)
    return view.heart, crossed, bool(view.chart), view.log_is_whole, bool(view.offer)


@pytest.mark.slow
@pytest.mark.parametrize("name", PLAYERS)
def test_every_position_gets_a_legal_answer(name):
    player, tried = player_named(name), Counter()
    for _, view in positions(300):
        tried[kind_of(view)] += 1
        if name != "planner" or tried[kind_of(view)] % 50 < 3:
            assert player(view) in view.choices
    assert {kind[:2] for kind in tried} >= {("set_down", False), ("carried", True)}


def test_the_explorer_finds_its_way_on_after_a_portal():
    state = new_game(554)
    for number in (1, 7):
        state = step(state, state.actions[number - 1])
    assert state.log[-1].action.verb == "enter"
    assert len(play_out(explorer, state).visited) > len(state.visited)
