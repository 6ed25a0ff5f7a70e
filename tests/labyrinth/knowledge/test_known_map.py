"""What the known map holds, against the truth that the engine holds."""

from collections import Counter

import pytest
from scenes import DIFFICULTIES, random_game

from wtd_eval.labyrinth.game import observe
from wtd_eval.labyrinth.knowledge.known_map import KnownMap


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_all_that_it_holds_is_true(difficulty):
    checked = Counter()
    for seed in range(50):
        for state in random_game(seed, difficulty):
            view = observe(state)
            crossed = any(entry.action.verb == "enter" for entry in view.log)
            if state.ending or (crossed and not view.chart):
                break
            if view.chart and seed % 2:
                view = view.with_last_entries(seed % 5)
            assert_true(KnownMap(view), state)
            checked[view.log_is_whole] += 1
    assert checked[True] > 150
    assert checked[False] > 150 or not view.chart


def assert_true(known, state):
    labyrinth, size = state.labyrinth, state.difficulty.size

    def number(room):
        return labyrinth.entrance + (room[0] - known.home[0]) * size + room[1] - known.home[1]

    assert number(known.here) == state.room
    assert {
        number(room): {direction: number(other) for direction, other in exits.items()}
        for room, exits in known.exits.items()
    } == {room: labyrinth.exits[room] for room in state.visited}
    assert all(state.hazards.get(number(room)) is it for room, it in known.hazards.items())
    assert all(state.hazards.get(number(room)) != "pit" for room in known.pitless)
