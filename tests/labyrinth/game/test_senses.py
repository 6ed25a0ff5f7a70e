"""Tells, doorways, Focus and the map, as the turn message shows them."""

import pytest
from scenes import changed, do, friend, message, names, scene, sight, walk, walled

from wtd_eval.labyrinth.game import observe
from wtd_eval.labyrinth.game.terms import Hazard, Kind, Mark, Tell

STENCH, COPPER = "a pallid, heavy stench", "a coppery smell, like old iron"


def comes_through(state):
    """The tells' line, and each doorway's states."""
    section = message(state).partition("WHAT COMES THROUGH\n")[2].partition("\n\n")[0]
    tells, *lines = section.split("\n")
    doorways = (line[2:].split(": ") for line in lines if line.startswith("- "))
    return tells, {way: states.split("  ·  ") for way, states in doorways}


@pytest.mark.parametrize(
    ("contents", "phrase"),
    [
        ({"hazards": {34: Hazard.PIT}}, "a cold draft"),
        ({"hazards": {34: Hazard.BLOOM}}, "something sweet"),
        ({"hazards": {34: Hazard.SNARE}}, "fresh chisel marks"),
        ({"hazards": {34: Hazard.PORTAL}}, "a faint hum"),
        ({"creatures": {34: Kind.GOBLIN}}, "a small, quick skittering"),
        ({"thing": 24}, STENCH),
        ({"plinth": 24}, COPPER),
    ],
)
def test_each_tell_is_near_but_has_no_doorway_until_a_focus(contents, phrase):
    tells, doorways = comes_through(scene(**contents))
    assert tells == f"{phrase}."
    assert {states[0] for states in doorways.values()} == {"unlooked at"}
    assert comes_through(do(scene(**contents), "Focus west"))[1] == {
        "north": [phrase], "east": ["nothing"], "south": ["nothing"], "west": ["nothing"],
    }  # fmt: skip
    for far in (scene(room=54, **contents), scene(maze=walled((34, 44)), **contents)):
        assert comes_through(far)[0] == "Nothing. Not from any doorway."


def test_a_bearing_is_every_doorway_that_starts_a_shortest_path():
    _, doorways = comes_through(do(scene(thing=35, plinth=53), "Focus north"))
    assert list(doorways.values()) == [[STENCH], [STENCH], [COPPER], [COPPER]]


def test_while_confused_nothing_comes_through_but_a_growl():
    state = scene(hazards={34: Hazard.PIT}, thing=47, companion=friend("grellhound"), confused=1)
    tells, doorways = comes_through(state)
    assert "Confused" in tells
    assert list(doorways.values()) == [["you cannot tell"]] * 4
    assert "the thing is 3 rooms away." in message(state)


def test_one_focus_a_stay_and_a_second_on_return_is_nothing_new():
    assert comes_through(scene())[1]["north"] == ["unlooked at", "focusable"]
    looked = do(scene(), "Focus north")
    assert not any(name.startswith("Focus") for name in names(do(looked, "Rest")))
    _, doorways = comes_through(walk(looked, "east", "west"))
    assert doorways["north"] == ["nothing", "focusable (nothing new)"]
    assert doorways["east"] == ["nothing", "focusable (nothing new)", "the way you came in"]


def test_from_hunting_up_a_focus_answers_for_one_doorway():
    looked = do(scene("hunting", hazards={34: Hazard.PIT, 45: Hazard.PIT}), "Focus north")
    _, doorways = comes_through(looked)
    assert (doorways["north"], doorways["east"]) == (["a cold draft"], ["unlooked at"])
    _, doorways = comes_through(walk(looked, "west", "east"))
    assert (doorways["north"][1], doorways["east"][1]) == ("focusable (nothing new)", "focusable")


def test_the_bearing_is_live_for_the_stay_and_must_be_bought_again():
    looked = do(scene(hazards={45: Hazard.SNARE}), "Focus north")
    smelt = do(changed(looked, thing=24, thing_waited=0), "Rest")
    assert comes_through(smelt)[1]["north"] == [STENCH]
    back = walk(changed(walk(smelt, "south"), thing=24, thing_waited=0), "north")
    _, doorways = comes_through(back)
    assert doorways["north"] == ["bearing unbought", "focusable"]
    assert doorways["east"] == ["fresh chisel marks", "bearing unbought", "focusable"]


def test_a_doorway_looked_through_shows_what_is_there_now():
    looked = do(scene(creatures={22: Kind.GOBLIN}), "Focus north")
    later = do(changed(looked, creatures={34: looked.creatures[22]}), "Rest")
    assert comes_through(later)[1]["north"] == ["a small, quick skittering"]


def test_a_lumewing_shows_all_but_the_bearing_and_nothing_while_confused():
    state = scene(hazards={34: Hazard.PIT}, plinth=46, thing=64, companion=friend("lumewing"))
    doorways = sight(do(state, "Rest")).doorways
    assert [way.through for way in doorways] == [(Tell.DRAFT,), (Tell.COPPER,), (), ()]
    assert all(way.bearing_unbought for way in doorways)
    assert do(changed(state, confused=2), "Rest").looked == {}


@pytest.mark.parametrize(
    ("thing", "growl"), [(48, None), (47, (3, None)), (46, (2, None)), (45, (1, "east"))]
)
def test_a_grellhound_gives_the_distance_and_at_one_room_the_doorway(thing, growl):
    assert sight(scene(thing=thing, companion=friend("grellhound"))).growl == growl
    assert sight(scene(thing=thing, companion=friend("goblin"))).growl is None


def test_the_map():
    state = scene(
        room=0, lair=1, thing=99, plinth=22, creatures={12: Kind.GOBLIN},
        hazards={11: Hazard.PIT, 2: Hazard.PORTAL, 4: Hazard.SNARE, 13: Hazard.BLOOM},
    )  # fmt: skip
    state = do(walk(do(walk(state, "east"), "Focus east"), "east", "east"), "Focus east")
    drawing = message(state).partition("YOUR MAP\n")[2].partition("\n\nWHAT YOU")[0].split("\n")
    assert drawing[:5] == [
        "```",
        "    1   2   3   4   5   6   7   8   9  10",
        " 1 [E]─[L]─[¤]─[@]─(§)",
        "    │   │   │   │",
        " 2 [?] (⌴) [?] (⁙)",
    ]
    assert drawing[20:] == [
        *("10", "```", "@  you", "E  entrance", "¤  portal", "L  lair", "(⌴)  pit, looked into"),
        *("(⁙)  spore bloom, looked into", "(§)  snare, looked into", "?  not yet entered"),
    ]


def test_a_look_marks_neither_a_creature_nor_the_plinth_but_a_visit_marks_the_plinth():
    looked = do(scene(plinth=34, creatures={45: Kind.GOBLIN}), "Focus north")
    marks = observe(looked).chart.marks
    assert marks[34] is marks[45] is Mark.SEEN_CLEAR
    assert observe(walk(looked, "north", "north")).chart.marks[34] is Mark.PLINTH


@pytest.mark.parametrize("difficulty", ["hunting", "ravening"])
def test_the_map_is_withheld(difficulty):
    assert observe(scene(difficulty)).chart is None
    assert "YOUR MAP\nThe map is withheld" in message(scene(difficulty))
