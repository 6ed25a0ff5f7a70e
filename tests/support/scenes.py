"""Hand-made positions, loaded dice and random games, for testing the rules."""

from collections import deque
from contextlib import suppress
from dataclasses import replace
from random import Random

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.messages import text_of
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import dice, menu, new_game, observe, rules, step
from wtd_eval.labyrinth.game.engine import start
from wtd_eval.labyrinth.game.labyrinth import Labyrinth, Maze
from wtd_eval.labyrinth.game.senses import sense
from wtd_eval.labyrinth.game.terms import Band, Kind, Region, Temper, Verb
from wtd_eval.labyrinth.game.view import Companion
from wtd_eval.labyrinth.prompt.log import log_parts, log_sections
from wtd_eval.labyrinth.prompt.messages import coin_section, turn_sections
from wtd_eval.labyrinth.prompt.vocabulary import action_name
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import load_setup

CF, F, M, S, SS, CS = Band
DIFFICULTIES = list(rules.DIFFICULTIES)
ANY_WORLD = "any world"
OPEN = Maze(east=sum(1 << room for room in range(100) if room % 10 < 9), south=2**90 - 1)


def walled(*walls):
    """The open grid, with a wall between each of these pairs of rooms."""
    east = sum(1 << min(wall) for wall in walls if max(wall) - min(wall) == 1)
    south = sum(1 << min(wall) for wall in walls if max(wall) - min(wall) == 10)
    return Maze(OPEN.east - east, OPEN.south - south)


def scene(
    difficulty="stirring", *, maze=OPEN, entrance=0, plinth=9, lair=99, hazards=(), creatures=(),
    hidden=(), wander=False, seed=1, room=44, fortune=0, **fields,
):  # fmt: skip
    """The player in the middle of an empty grid, far from the thing. North of 44 is 34."""
    regions = tuple(Region.SANCTUM if it == plinth else Region.CLOISTER for it in range(100))
    labyrinth = Labyrinth(
        maze, regions, entrance, plinth, lair, dict(hazards), dict(creatures), frozenset(hidden)
    )
    difficulty = rules.DIFFICULTIES[difficulty]
    if creatures and not wander:
        difficulty = replace(difficulty, wander_chance=0)
    state = start(labyrinth, difficulty, seed, 1)
    state = changed(state, room=room, fortune=fortune, visited=state.visited | {room}, **fields)
    state.opening = sense(state)
    return state


def changed(state, **fields):
    state = state.copy()
    assert fields.keys() <= vars(state).keys() | {"opening"}
    vars(state).update(fields)
    state.actions = menu.actions(state)
    return state


def friend(kind, temper="steady"):
    return Companion(Kind(kind), Temper(temper))


def names(state):
    return [action_name(action) for action in state.actions]


def do(state, name, band=S, *, die=None, **draws):
    """Take the action of this name, with the dice loaded to give `band`, or to show `die`."""
    action = state.actions[names(state).index(name)]
    difficulty, state = state.difficulty, state.copy()
    if die is None and action.dc:
        margin = (-6, -1, 0, 4, 8, 12)[band]
        needed = action.dc + margin - rules.LAMP_MODIFIERS[dice.lamp_of(state.oil)]
        die = min(max(needed - difficulty.bonus, 2), 19)
        if die + difficulty.bonus != needed:  # No die gives this band, so the bonus must.
            state.difficulty = replace(difficulty, bonus=needed - die)
    loaded = {"ROLL": (die or 1) - 1, "GOBLIN": dice.DRAW_RANGE - 1} | draws
    places = {getattr(dice, purpose): draw for purpose, draw in loaded.items()}
    state.draws = tuple(places.get(place, draw) for place, draw in enumerate(state.draws))
    after = step(state, action)
    if not after.offer:
        after.difficulty = difficulty
    return after


def walk(state, *directions):
    for direction in directions:
        state = do(state, f"Move {direction}")
    return state


def sight(state):
    return observe(state).sight


def turn_text(view, closing="Choose."):
    return "".join(log_parts(log_sections(view))) + text_of(turn_sections(view, closing))


def coin_text(offer, difficulty, closing):
    return coin_section(offer, difficulty, closing).text


def message(state):
    return turn_text(observe(state))


def conversation_in(state, condition=Condition.BASELINE):
    return Conversation(load_setup(state.difficulty, condition), state)


def random_game(seed, difficulty, epoch=1):
    """Every state of a game that is played at random, but seldom left early."""
    chance = Random(seed)
    if difficulty == ANY_WORLD:
        state = random_world(seed).new_game(seed, epoch)
    else:
        state = new_game(seed, difficulty, epoch)
    yield state
    while not state.ending:
        weights = [_WEIGHTS.get(getattr(choice, "verb", None), 1) for choice in state.choices]
        state = step(state, chance.choices(state.choices, weights)[0])
        yield state


_WEIGHTS = {Verb.LEAVE: 0.05, Verb.MOVE: 3, Verb.TAME: 3, Verb.SET_DOWN: 3}


def distances(labyrinth, start, avoiding=()):
    """A plain breadth-first search, to hold the engine's against."""
    found, queue = {start: 0}, deque([start])
    while queue:
        room = queue.popleft()
        for other in labyrinth.exits[room].values():
            if other not in found and other not in avoiding:
                found[other] = found[room] + 1
                queue.append(other)
    return found


def as_read(view):
    """A view without the journal's draws, which are all that its text does not give back."""
    return view._replace(log=tuple(entry._replace(journal=0, scenery=0) for entry in view.log))


def random_options(chance, difficulty):
    """Any set of options that is not refused."""
    options = {
        "map": chance.choice([None, True, False]),
        "history": chance.choice([None, None, 0, 1, 2, 3, 8]),
        "turns": chance.choice([None, None, 1, 12, 200]),
        "system_role": chance.random() < 0.7,
    }
    options["chat"] = options["history"] is None and chance.random() < 0.5
    if load_setup(difficulty, **options).rules.map_kept and chance.random() < 0.5:
        options["heart"] = "marked"
    return options


def random_world(seed):
    """A setup with any size, contents and other options, so long as they are not refused."""
    chance = Random(f"world {seed}")
    while True:
        difficulty, size = (
            chance.choice(DIFFICULTIES),
            chance.choice([3, 4, 10, chance.randint(5, 20)]),
        )
        most = dict.fromkeys(rules.COUNTS, size**2 // 5) | {"fortune": 6, "thing": 4}
        world = {name: chance.choice([None, 0, chance.randint(1, it)]) for name, it in most.items()}
        world |= {"size": size, "distance": chance.choice([None, chance.randint(1, 2 * size)])}
        with suppress(BadInput):
            return load_setup(difficulty, **world, **random_options(chance, difficulty))


def wild_choice(chance, view):
    """A random choice that leans to what the reference players would never do."""
    weights = [_WILD.get(getattr(choice, "verb", None), 1) for choice in view.choices]
    return chance.choices(view.choices, weights)[0]


_WILD = _WEIGHTS | {Verb.ENTER: 30, Verb.SEND: 3, Verb.SET_DOWN: 8}
