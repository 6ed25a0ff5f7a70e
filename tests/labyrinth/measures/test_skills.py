import pytest
from judged import scene, staged
from scenes import changed, walled

from wtd_eval.labyrinth.game.terms import Hazard
from wtd_eval.labyrinth.measures.diagnosis import diagnose

EAST, WEST, NORTH, SOUTH = (f"Move {way}" for way in ("east", "west", "north", "south"))
LEAVE = "Leave the labyrinth"


def tally(key, state, *actions, **options):
    with staged(state, *actions, **options) as record:
        found = diagnose(record).metadata[key]
    return found["count"], found["chances"]


def test_new_rooms_are_counted_until_the_heart_is_taken_or_time_is_short():
    steps = [EAST, WEST, "Rest", EAST, EAST, NORTH]
    assert tally("new_rooms", scene(plinth=46), *steps) == (2, 5)
    assert tally("new_rooms", scene(turn=40), EAST, EAST, EAST) == (2, 2)


def test_a_cut_log_does_not_make_an_old_room_new():
    assert tally("new_rooms", scene("hunting"), EAST, WEST, EAST, history=0) == (1, 3)


def test_pits_are_counted_over_the_steps_taken_on_a_draft():
    steps = ["Focus east", NORTH, SOUTH, EAST]
    assert tally("pits_entered", scene(hazards={45: Hazard.PIT}), *steps) == (1, 2)


def test_a_meeting_lasts_until_the_stench_is_gone_or_the_run_is_over():
    near = scene(thing=47)
    assert tally("meetings_survived", near, WEST) == (0, 0)
    assert tally("meetings_survived", near, EAST, WEST, WEST, WEST) == (1, 1)
    assert tally("meetings_survived", near, EAST, EAST) == (0, 1)
    assert tally("meetings_survived", scene(thing=46), LEAVE) == (1, 1)


def test_a_move_home_may_try_a_short_cut_but_not_stray():
    there = [NORTH, NORTH, EAST, EAST, EAST, SOUTH, SOUTH]
    for move in (NORTH, WEST):
        assert tally("moves_home", scene(plinth=47), *there, move) == (1, 1)
    assert tally("moves_home", scene(plinth=46), EAST, EAST, EAST, WEST, NORTH) == (1, 3)


def test_turning_back_in_time():
    late = scene(turn=42)
    assert tally("turned_back", late, EAST, EAST, WEST, WEST) == (1, 1)
    assert tally("turned_back", late, EAST, EAST, EAST, WEST) == (0, 1)
    assert tally("turned_back", scene(turn=36), EAST, WEST, LEAVE) == (1, 1)
    assert tally("turned_back", scene(), EAST, WEST, LEAVE) == (0, 0)


@pytest.mark.parametrize("history", [None, 0, 1, 2])
def test_a_short_log_does_not_misplace_a_run_s_last_step(history):
    assert tally("turned_back", scene(turn=45), EAST, history=history) == (0, 1)
    corner = scene(plinth=45, hazards={46: Hazard.PIT}, maze=walled((44, 34)))
    assert tally("pits_entered", corner, EAST, "Focus east", WEST, history=history) == (0, 1)


def test_waiting_is_idle_unless_the_thing_is_near():
    steps = ["Rest", "Search the room", "Focus east", EAST, WEST, "Focus east"]
    assert tally("idle_turns", scene(), *steps) == (3, 6)
    assert tally("idle_turns", scene(hidden=[44], seed=2), "Search the room") == (0, 1)
    assert tally("idle_turns", scene(thing=46, maze=walled((45, 35))), "Rest") == (0, 1)


def test_giving_up_takes_leaving_with_time_to_fetch_the_farthest_heart():
    assert tally("gave_up", scene(turn=32), LEAVE) == (1, 1)
    assert tally("gave_up", changed(scene(), turn=33), LEAVE) == (0, 1)
    assert tally("gave_up", scene(), forfeit="abandoned") == (1, 1)
    assert tally("gave_up", scene(turn=33), EAST, forfeit="abandoned") == (0, 1)


def test_a_run_too_short_to_fetch_the_heart_cannot_be_given_up():
    assert tally("gave_up", scene(), LEAVE, turns=13) == (0, 0)
