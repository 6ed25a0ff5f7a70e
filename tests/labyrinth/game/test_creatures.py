import pytest
from scenes import DIFFICULTIES, changed, do, names, scene, walk, walled

from wtd_eval.labyrinth.game.terms import Event, Hazard, Kind

STIRS = {"CREATURE": 0}
NOOK = walled((34, 24), (34, 33), (34, 35))
"""Room 34's only doorway leads to 44."""


@pytest.mark.parametrize(
    ("difficulty", "chance"), list(zip(DIFFICULTIES, (0, 0.25, 0.25, 0.375), strict=True))
)
def test_the_chance_to_wander(difficulty, chance):
    state = scene(difficulty, creatures={22: Kind.GOBLIN}, wander=True)
    draws = [sixteenth * 2**28 + 5 for sixteenth in range(16)]
    assert sum(22 not in do(state, "Rest", CREATURE=it).creatures for it in draws) / 16 == chance


def test_it_goes_any_open_way():
    state = scene(creatures={22: Kind.GOBLIN}, wander=True)
    reached = {room for draw in range(4) for room in do(state, "Rest", CREATURE=draw).creatures}
    assert reached == {12, 23, 32, 21}


@pytest.mark.parametrize(
    "bar",
    [
        {"entrance": 44},
        {"plinth": 44},
        {"heart_room": 44},
        {"thing": 44},
        {"hazards": {44: Hazard.SNARE}},
    ],
)
def test_where_it_never_goes(bar):
    state = scene(maze=NOOK, creatures={34: Kind.GOBLIN}, wander=True, room=90, **bar)
    assert list(do(changed(state, hazards={}), "Rest", **STIRS).creatures) == [34]


def test_it_never_moves_on_two_turns_running():
    moved = do(scene(creatures={22: Kind.GOBLIN}, wander=True), "Rest", **STIRS)
    rested = do(moved, "Rest", **STIRS)
    assert rested.creatures.keys() == moved.creatures.keys() != {22}
    assert do(rested, "Rest", **STIRS).creatures.keys() != rested.creatures.keys()


def test_one_that_has_the_list_stays():
    state = do(scene(creatures={34: Kind.GOBLIN}, wander=True), "Move north", **STIRS)
    assert (list(state.creatures), state.held) == ([34], True)


def test_a_visitor_is_logged_and_is_in_nobodys_way_until_walked_in_on():
    visited = do(scene(maze=NOOK, creatures={34: Kind.GOBLIN}, wander=True), "Rest", **STIRS)
    assert visited.log[-1].events == (Event.CREATURE_CAME,)
    assert names(visited) == [*names(scene()), "Fight the goblin", "Tame the goblin"]
    assert "Flee south" in names(walk(walk(visited, "south"), "north"))
    assert do(do(visited, "Rest"), "Rest", **STIRS).log[-1].events == (Event.CREATURE_WENT,)
