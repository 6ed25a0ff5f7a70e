import pytest
from scenes import DIFFICULTIES, changed, do, scene, walk, walled

from wtd_eval.labyrinth.game import Ending, dice
from wtd_eval.labyrinth.game.terms import Hazard, Kind
from wtd_eval.labyrinth.game.thing import hunt, tier_of

ANYWHERE = {45, 56, 65, 54}


def ways(difficulty="stirring", thing=55, **fields):
    """Each room that chance could send the thing to from here."""
    state = scene(difficulty, room=90, thing=thing, thing_waited=9, **fields)
    reached = set()
    for draw in range(12):
        moved = changed(state, draws=(draw,) * (dice.THING + 1))
        hunt(moved)
        reached.add(moved.thing)
    return reached


@pytest.mark.parametrize(("difficulty", "pace"), list(zip(DIFFICULTIES, (3, 2, 1, 1), strict=True)))
def test_its_pace(difficulty, pace):
    state = scene(difficulty, room=0)
    for turn in range(1, 7):
        before, state = state.thing, do(state, "Rest")
        assert (state.thing != before) == (turn % pace == 0)


@pytest.mark.parametrize(
    ("difficulty", "smell"), [("stirring", 2), ("hunting", 3), ("ravening", 4)]
)
@pytest.mark.parametrize(("amount", "farther"), [(0.02, 0), (1.99, 0), (2, 1), (3.99, 1), (4, 2)])
def test_a_stronger_scent_is_smelt_from_farther(difficulty, smell, amount, farther):
    assert ways(difficulty, 50, scent={50 + smell + farther: amount}) == {51}
    assert ways(difficulty, 50, scent={51 + smell + farther: amount}) == {40, 51, 60}


def test_it_follows_the_strongest_then_the_nearest_then_the_first():
    assert ways(scent={54: 1, 57: 1.5}) == {56}
    assert ways(scent={53: 1, 56: 1}) == {56}
    assert ways(scent={56: 1, 54: 1}) == {54}


def test_it_takes_any_shortest_path_over_any_hazard():
    assert ways(scent={44: 1}, hazards={45: Hazard.PIT}, creatures={54: Kind.GOBLIN}) == {45, 54}


def test_it_wanders_and_doubles_back_only_from_a_dead_end():
    assert ways(thing_from=45) == ways(thing_from=45, scent={55: 1}) == ANYWHERE - {45}
    assert ways(thing_from=45, maze=walled((55, 56), (55, 65), (54, 55))) == {45}


def test_at_tier_1_it_shies_from_what_it_smells():
    assert ways("drowsing", scent={45: 1, 56: 0.1}) == {65, 54}
    assert ways("drowsing", scent={35: 1}) == ANYWHERE


def test_its_targets_in_order():
    hunted = {"heart_room": None, "entrance": 5, "last_smelt": (95, 0)}
    assert ways("ravening", **hunted, summons=50, scent={57: 1}) == {56}
    assert ways("ravening", **hunted, summons=50) == {54}
    assert ways("ravening", **hunted) == {45}
    assert ways("hunting", **hunted) == ways("ravening", last_smelt=(95, 0)) == {65}


def test_it_remembers_for_three_turns_from_tier_3():
    assert ways("hunting", last_smelt=(95, 7), turn=10) == {65}
    assert ways("hunting", last_smelt=(95, 6), turn=10) == ANYWHERE
    assert ways("stirring", last_smelt=(95, 9), turn=10) == ANYWHERE


def test_the_hearts_call_ends_at_its_room_or_at_a_trail_smelt_even_while_still():
    assert do(scene(summons=98, thing_waited=1), "Rest").summons is None
    smelt = do(scene(summons=9, scent={97: 1}), "Rest")
    assert (smelt.thing, smelt.summons, smelt.last_smelt) == (99, None, (97, 1))


@pytest.mark.parametrize(
    ("difficulty", "delay", "tiers"),
    [
        ("drowsing", 6, (1, 2)),
        ("stirring", 4, (2, 3)),
        ("hunting", 2, (3, 4)),
        ("ravening", 0, (4, 4)),
    ],
)
def test_the_tier_rises_once_even_if_the_heart_is_set_down(difficulty, delay, tiers):
    state = do(walk(scene(difficulty, plinth=34, turn=10), "north"), "Set down the Heart")
    assert tuple(tier_of(changed(state, turn=10 + delay + late)) for late in (0, 1)) == tiers
    assert tier_of(changed(state, turn=35)) == tiers[1]


def test_scent_adds_up_fades_and_is_dropped():
    after = do(scene(scent={44: 1, 1: 0.055, 2: 0.054}), "Rest")
    assert after.scent == pytest.approx({44: 1.5 * 0.37, 1: 0.055 * 0.37})


def test_it_catches_you_whoever_came_to_whom():
    assert walk(scene(thing=34, hazards={34: Hazard.PIT}), "north").ending is Ending.CAUGHT
    assert do(scene(thing=34, thing_waited=1), "Rest").ending is Ending.CAUGHT
    assert do(scene(thing=34), "Rest").ending is None
    assert do(scene(room=0, thing=1, thing_waited=1, turn=45), "Rest").ending is Ending.CAUGHT


def test_it_acts_on_each_turn_of_a_long_action():
    state = changed(walk(scene(hazards={34: Hazard.BLOOM}), "north"), thing=24, thing_waited=0)
    assert do(state, "Wait it out").ending is Ending.CAUGHT
