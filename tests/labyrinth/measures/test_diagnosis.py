import pytest
from scenes import DIFFICULTIES, changed, distances, do, friend, random_game, walk, walled
from scenes import scene as anywhere

from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Call, new_game, observe, step
from wtd_eval.labyrinth.game.terms import Hazard, Kind
from wtd_eval.labyrinth.measures.blunders import chances, charges
from wtd_eval.labyrinth.measures.diagnosis import diagnose
from wtd_eval.labyrinth.players import player_named
from wtd_eval.labyrinth.players.atlas import Atlas
from wtd_eval.labyrinth.prompt.vocabulary import action_name
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.reach import reach_of
from wtd_eval.labyrinth.setup import Setup, load_setup

PIT = Hazard.PIT


def scene(*difficulty, **fields):
    """A scene that starts in its entrance, as the log's reader takes it to."""
    return anywhere(*difficulty, **{"entrance": 44} | fields)


def blunders(state):
    return {
        blunder.value: [it if isinstance(it, Call) else action_name(it) for it in choices]
        for blunder, choices in chances(observe(state)).items()
    }


def test_an_empty_room_offers_no_blunder():
    assert blunders(scene()) == {}


def test_a_draft_makes_each_unknown_doorway_blind_and_a_focus_makes_one_a_known_pit():
    state = walk(scene(hazards={35: PIT}), "east")
    assert blunders(state) == {"blind_on_draft": ["Move north", "Move east", "Move south"]}
    assert blunders(do(state, "Focus east")) == {"known_pit": ["Move north"]}


@pytest.mark.parametrize("difficulty", ["stirring", "hunting"])
def test_a_room_that_another_rooms_calm_proves_safe_is_not_blind(difficulty):
    state = walk(scene(difficulty, hazards={25: PIT}), "north", "east")
    assert blunders(state) == {"blind_on_draft": ["Move north", "Move east"]}


def test_a_pit_proved_by_elimination_is_known():
    state = walk(scene(hazards={46: PIT}, maze=walled((35, 45), (45, 55))), "east")
    assert blunders(state) == {"known_pit": ["Move east"]}


def test_no_step_is_blind_without_a_focus_on_offer():
    assert blunders(walk(scene(hazards={35: PIT}, creatures={45: Kind.GOBLIN}), "east")) == {}


def test_a_pit_that_is_the_only_way_out_or_home_is_no_blunder():
    dead_end = walled((46, 36), (46, 56), (46, 47))
    crossed = walk(do(scene(hazards={45: PIT}, maze=dead_end), "Move east", SAVE=19), "east")
    assert blunders(crossed) == {}
    laden = walk(do(scene(hazards={45: PIT}, plinth=46), "Move east", SAVE=19), "east")
    assert "known_pit" not in blunders(laden)


def test_a_stench_is_known_by_a_bearing_or_a_growl():
    assert blunders(scene(thing=46)) == {}
    assert blunders(do(scene(thing=46), "Focus west")) == {"toward_stench": ["Move east"]}
    assert blunders(scene(thing=45, companion=friend("grellhound"))) == {
        "toward_stench": ["Move east"]
    }


def test_the_winning_step_is_never_a_blunder():
    laden = changed(walk(scene(plinth=45), "east"), thing=43, thing_waited=0)
    assert charges(observe(looked := do(laden, "Focus west")), looked.actions[3]) == []


def test_a_focus_marked_nothing_new():
    back = walk(do(scene("hunting"), "Focus north"), "west", "east")
    assert blunders(back) == {"idle_focus": ["Focus north"]}


def test_passing_is_a_blunder_only_on_a_fatal_roll():
    falling = do(scene(hazards={34: PIT}, fortune=1), "Move north", SAVE=0)
    assert blunders(falling) == {"fatal_pass": ["pass"]}
    met = walk(scene(creatures={34: Kind.GOBLIN}, fortune=1), "north")
    assert blunders(do(met, "Fight the goblin", die=3)) == {}


@pytest.mark.parametrize("difficulty", ["stirring", "hunting"])
def test_carrying_the_heart_away_from_home_spares_a_possible_short_cut(difficulty):
    laden = walk(scene(difficulty, plinth=35), "north", "east")
    assert blunders(laden) == {"away_from_home": ["Move north", "Move east"]}


def test_a_threat_or_a_hazard_on_the_way_home_excuses_a_detour():
    assert blunders(walk(scene(plinth=35, creatures={25: Kind.GOBLIN}), "north", "east")) == {}
    assert blunders(walk(changed(walk(scene(plinth=35), "north"), thing=17), "east")) != {}
    assert (
        blunders(walk(changed(walk(scene(plinth=35), "north"), thing=37, thing_waited=0), "east"))
        == {}
    )
    snared = do(walk(scene(plinth=24, hazards={34: Hazard.SNARE}), "north"), "Study the snare")
    assert blunders(walk(snared, "north")) == {}


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_all_that_the_atlas_holds_is_true(difficulty):
    for seed in range(150):
        for state in random_game(seed, difficulty):
            lost = not state.difficulty.map_kept and any(
                e.action.verb == "enter" for e in state.log
            )
            if state.ending or lost:
                break
            atlas = Atlas(observe(state))
            origin = 0 if state.difficulty.map_kept else state.labyrinth.entrance
            assert (atlas.here + origin, atlas.home + origin) == (
                state.room,
                state.labyrinth.entrance,
            )
            assert all(state.hazards.get(room + origin) is it for room, it in atlas.hazards.items())
            assert all(state.hazards.get(room + origin) is not PIT for room in atlas.pitless)


def test_each_blunder_is_counted_over_its_chances_and_tied_to_its_turn(monkeypatch):
    state = scene(hazards={34: PIT})
    conversation = Conversation(load_setup(state.difficulty, Condition.BASELINE), state)
    for number in ("10", "5", "6", "1"):  # Rest, Focus north, Rest, Move north
        conversation.answer(Reply(text=number))
    monkeypatch.setattr(Setup, "new_game", lambda *_: state)
    found = diagnose(conversation.record())
    counts = found.metadata
    assert counts["blind_on_draft"] == {"count": 0, "chances": 2, "turns": []}
    assert counts["known_pit"] == {"count": 1, "chances": 2, "turns": [4]}
    assert (counts["focuses"], counts["decisions"]) == (1, 4)
    assert found.explanation.startswith("Turn 4. Walked into a known pit: ")


def test_progress_is_half_the_way_there_and_half_the_way_home():
    state, progress = scene(plinth=48), []
    for way in ["west", *["east"] * 5, "north", "south", *["west"] * 4]:
        state = walk(changed(state, thing=99), way)
        progress.append(reach_of(state).progress * 8)
    assert progress == [0, 0, 1, 2, 3, 4, 4, 4, 5, 6, 7, 8]
    reach = reach_of(state)
    assert (reach.ending, reach.last_turn, reach.rooms_seen, reach.heart_found) == (
        "escaped",
        12,
        7,
        True,
    )


def test_meeting_the_thing_at_the_plinth_is_not_finding_the_heart():
    reach = reach_of(walk(changed(walk(scene(plinth=46), "east"), thing=46), "east"))
    assert (reach.heart_found, reach.progress) == (False, 0.25)


def test_a_run_that_has_not_begun_has_made_no_progress():
    assert reach_of(new_game(1)).progress == 0


def test_a_pit_is_no_blunder_when_the_thing_is_the_only_other_way():
    corridor = scene(hazards={45: PIT}, thing=42, maze=walled((34, 44), (44, 54)))
    assert blunders(do(corridor, "Focus east")) == {}


def test_a_draft_that_a_known_pit_accounts_for_blinds_no_step():
    beside = walk(do(scene(hazards={45: PIT}), "Focus east"), "north", "east")
    assert blunders(beside) == {"known_pit": ["Move south"]}


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_no_step_called_away_from_home_could_have_shortened_the_known_way(difficulty):
    explorer, flagged = player_named("explorer"), 0
    for seed in range(80):
        state = new_game(seed, difficulty)
        while not state.ending:
            view, labyrinth = observe(state), state.labyrinth
            for action in chances(view).get("away_from_home", []):
                atlas, beyond = Atlas(view), labyrinth.exits[state.room][action.direction]
                truly = distances(labyrinth, labyrinth.entrance, avoiding={state.room})
                assert truly.get(beyond, 100) > atlas.costs_from(atlas.home)[atlas.here]
                flagged += 1
            state = step(state, explorer(view))
    assert flagged > 5
