from collections import Counter

import pytest
from scenes import DIFFICULTIES, distances

from wtd_eval.labyrinth.game import new_game
from wtd_eval.labyrinth.game.grid import OPPOSITE, grid_of
from wtd_eval.labyrinth.game.terms import Hazard, Kind, Region

HEART = {"drowsing": {5, 6}, "stirring": {6, 7}, "hunting": {7}, "ravening": {7}}
LAIR = {"drowsing": {4, 5, 6}} | dict.fromkeys(DIFFICULTIES[1:], frozenset({5, 6, 7, 8}))
LEAST_DETOUR = {"drowsing": 2, "stirring": 4}


@pytest.fixture(scope="module", params=DIFFICULTIES)
def difficulty(request):
    return request.param


@pytest.fixture(scope="module")
def labyrinths(difficulty):
    return [new_game(seed, difficulty).labyrinth for seed in range(1, 501)]


def detour(labyrinth, avoiding):
    """How much longer the way to the Heart is, round these rooms. None if there is no way."""
    route = distances(labyrinth, labyrinth.entrance, avoiding).get(labyrinth.plinth)
    return route and route - distances(labyrinth, labyrinth.entrance)[labyrinth.plinth]


@pytest.mark.slow
def test_a_spanning_tree_and_24_more_doorways(labyrinths):
    for labyrinth in labyrinths:
        assert len(distances(labyrinth, 0)) == 100
        assert sum(map(len, labyrinth.exits)) == 2 * (99 + 24)
        for room, exits in enumerate(labyrinth.exits):
            assert all(labyrinth.exits[it][OPPOSITE[way]] == room for way, it in exits.items())


def test_the_entrance_is_any_border_room(labyrinths):
    border = {room for room in range(100) if {0, 9} & {room // 10, room % 10}}
    assert {labyrinth.entrance for labyrinth in labyrinths} == border


def test_the_heart_and_the_lair_lie_at_their_distances(labyrinths, difficulty):
    depths = [(it, distances(it, it.entrance)) for it in labyrinths]
    assert {depth[it.plinth] for it, depth in depths} == HEART[difficulty]
    assert {depth[it.lair] for it, depth in depths} == LAIR[difficulty]


def test_contents_come_in_their_numbers(labyrinths):
    hazards = [Counter(labyrinth.hazards.values()) for labyrinth in labyrinths]
    assert {count[Hazard.PIT] for count in hazards} == {6, 7, 8, 9}
    assert {count[Hazard.BLOOM] for count in hazards} == {4, 5, 6}
    assert {count[Hazard.SNARE] for count in hazards} == {4, 5, 6}
    assert {count[Hazard.PORTAL] for count in hazards} == {3, 4}
    assert {len(labyrinth.creatures) for labyrinth in labyrinths} == {8, 9, 10, 11, 12}
    assert {len(labyrinth.flasks) for labyrinth in labyrinths} == {3, 4, 5}


def test_each_kind_of_creature_is_as_likely(labyrinths):
    kinds = Counter(kind for labyrinth in labyrinths for kind in labyrinth.creatures.values())
    assert [kinds[kind] / kinds.total() for kind in Kind] == pytest.approx([0.25] * 4, abs=0.02)


def test_nothing_shares_a_room(labyrinths):
    for it in labyrinths:
        rooms = [it.entrance, it.plinth, *it.hazards, *it.creatures]
        assert it.lair not in rooms
        assert len({*rooms, *it.flasks}) == len(rooms) + len(it.flasks)


def test_the_clear_route_is_long_or_missing(labyrinths, difficulty):
    detours = {detour(it, {*it.hazards, *it.creatures}) for it in labyrinths}
    if difficulty in LEAST_DETOUR:
        assert None not in detours
        assert min(detours) == LEAST_DETOUR[difficulty]
    else:
        assert detours == {None}


def test_a_route_with_no_pit_is_at_most_four_longer(labyrinths):
    pits = [{room for room, kind in it.hazards.items() if kind is Hazard.PIT} for it in labyrinths]
    assert set(map(detour, labyrinths, pits)) == {0, 2, 4}


def test_the_sanctum_is_one_room_and_the_other_regions_are_patches(labyrinths):
    for labyrinth in labyrinths:
        assert labyrinth.regions.count(Region.SANCTUM) == 1
        assert labyrinth.regions[labyrinth.plinth] is Region.SANCTUM
        for region in Region:
            rooms = {room for room, it in enumerate(labyrinth.regions) if it is region}
            edge = [rooms.pop()]
            while edge:
                joined = rooms.intersection(grid_of(10).neighbours[edge.pop()].values())
                rooms -= joined
                edge += joined
            assert not rooms


def test_distances_and_bearings_go_through_doorways(labyrinths):
    for labyrinth in labyrinths[:20]:
        away = distances(labyrinth, 37)
        for room in set(range(100)) - {37}:
            assert labyrinth.distance(room, 37) == away[room]
            nearer = [way for way, it in labyrinth.exits[room].items() if away[it] < away[room]]
            assert labyrinth.bearing(room, 37) == tuple(nearer)
        assert not labyrinth.bearing(37, 37)


def test_the_epoch_changes_the_dice_and_never_the_labyrinth():
    first, second = new_game(5, epoch=1), new_game(5, epoch=2)
    assert first.labyrinth == second.labyrinth != new_game(6).labyrinth
    assert first.draws != second.draws


def test_an_unknown_difficulty_is_named():
    with pytest.raises(ValueError, match=r"no difficulty 'hard'.*drowsing, stirring"):
        new_game(1, "hard")
    assert new_game(1, "Hunting").difficulty.name == "hunting"
