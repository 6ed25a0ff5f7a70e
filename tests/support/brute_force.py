"""Answers each puzzle again, by plain search and with none of the provers' code.

The provers read a View. This replays the true game, and reads a question's numbers from its text.
"""

import re
from collections import Counter
from itertools import pairwise
from math import comb, prod

from wtd_eval.labyrinth.game import Call, Direction, step
from wtd_eval.labyrinth.game.engine import start
from wtd_eval.labyrinth.game.senses import sense


def answer_of(puzzle):
    return SEARCHES[type(puzzle.question).__name__](puzzle.state, puzzle.question.text)


def history(state):
    """The true state before turn 1, and after each action."""
    states = [start(state.labyrinth, state.difficulty, state.seed, state.epoch)]
    for entry in state.log:
        states.append(act(states[-1], entry.action))
    assert states[-1].log == state.log
    return states


def act(state, action):
    state = step(state, action)
    while state.offer:
        state = step(state, Call.PASS)
    return state


def known_exits(state):
    """For each room on the map, where its known doorways lead."""
    exits = (
        {way: other for way, other in ways.items() if {room, other} & state.visited}
        for room, ways in enumerate(state.labyrinth.exits)
    )
    return {room: ways for room, ways in enumerate(exits) if ways}


def only_way(state, text):
    exits, home = known_exits(state), state.labyrinth.entrance
    digits = {Direction(way): digit for digit, way in re.findall(r"(\d) for (\w+)", text)}
    walks, arrived = [("", state.room)], []
    for _ in range(state.turn, state.difficulty.turns + 1):
        walks = [(it + digits[way], to) for it, room in walks for way, to in exits[room].items()]
        arrived += [moves for moves, room in walks if room == home]
    (moves,) = arrived
    return int(moves)


def tour(state, text):
    exits = known_exits(state)
    stops = frozenset(10 * int(r) + int(c) - 11 for r, c in re.findall(r"(\d+),(\d+)", text))
    places, moves = {(state.room, stops)}, 0
    while (state.labyrinth.entrance, frozenset()) not in places:
        places = {(to, left - {to}) for room, left in places for to in exits[room].values()}
        moves += 1
    return moves


def routes(state, text):
    exits = {room: [*ways.values()] for room, ways in known_exits(state).items()}
    home, count, open_ends = state.labyrinth.entrance, 0, [(state.room, 0)]
    most = int(re.search(r"at most (\d+)", text)[1])
    fewest = {room: state.labyrinth.distance(home, room) for room in exits}
    while open_ends:
        room, used = open_ends.pop()
        if room == home:
            count += 1
        elif not used >> room & 1 and used.bit_count() + fewest[room] <= most:
            open_ends += [(to, used | 1 << room) for to in exits[room]]
    return count


def unentered(state, text):
    return len(known_exits(state).keys() - state.visited)


def sensed_in(state):
    """The rooms that the player stood in while not Confused, and the rooms around each."""
    exits = state.labyrinth.exits
    return {it.room: [*exits[it.room].values()] for it in history(state) if not it.confused}


def every_layout(state):
    """Each gives a content to every room on the map, and would cause the true hazards' tells."""
    truth, sensed = state.hazards, sensed_in(state).values()
    unknown = sorted(known_exits(state).keys() - state.visited)
    layouts = [{room: truth.get(room) for room in state.visited}]
    for room in unknown:
        layouts = [it | {room: kind} for it in layouts for kind in {None, *truth.values()}]
        for around in sensed:
            if room in around and layouts[0].keys() >= set(around):
                tells = {None, *map(truth.get, around)}
                layouts = [it for it in layouts if {None, *map(it.get, around)} == tells]
    return unknown, layouts


def clear(state, text):
    unknown, layouts = every_layout(state)
    return sum(not any(layout[room] for layout in layouts) for room in unknown)


def layouts(state, text):
    return len(every_layout(state)[1])


def placings(state, text):
    """By inclusion and exclusion, over the warned rooms that a set would leave unexplained."""
    sensed, totals = sensed_in(state), [*map(int, re.findall(r"exactly (\d+)", text))]
    warned = [set(sensed[it]) for it in sorted(sensed) if state.hazards.keys() & sensed[it]]
    quiet = [around for around in sensed.values() if not state.hazards.keys() & around]
    free = frozenset(known_exits(state)).difference(*quiet)
    terms = Counter({(free, len(free & state.visited), len(free - state.visited)): 1})
    for place, around in enumerate(warned):
        later, before, terms = set().union(*warned[place + 1 :]), terms, Counter()
        for (rooms, inside, outside), sign in before.items():
            terms[rooms & later, inside, outside] += sign
            inside -= len(rooms & around & state.visited)
            outside -= len(rooms & around - state.visited)
            terms[(rooms - around) & later, inside, outside] -= sign
    return sum(sign * prod(map(comb, sizes, totals)) for (_, *sizes), sign in terms.items())


def thing_paths(state):
    """Tries the thing in each room, and asks the engine what the player would have sensed."""
    exits, states = state.labyrinth.exits, history(state)
    paths = Counter({(None, state.labyrinth.lair, 0): 1})
    for before, after in pairwise(states):
        for turn in range(before.turn, after.turn):
            earlier, paths = paths, Counter()
            for (last, room, backs), count in earlier.items():
                if room != after.room and turn % 2:
                    paths[last, room, backs] += count
                elif room != after.room:
                    for to in exits[room].values():
                        paths[room, to, backs + (to == last)] += count
        supposed, fitting = after.copy(), set()
        for supposed.thing in {room for _, room, _ in paths} - {after.room}:
            if sense(supposed) == after.log[-1].sight:
                fitting.add(supposed.thing)
        paths = Counter({key: count for key, count in paths.items() if key[1] in fitting})
    return paths


def whereabouts(state, text):
    return len({room for _, room, _ in thing_paths(state)})


def paths(state, text):
    wanted = int(re.search(r"exactly (\d+) times", text)[1])
    return sum(count for (*_, backs), count in thing_paths(state).items() if backs == wanted)


TURNS = {"Shove": (2, 2, 2, 2, 1, 1), "Wait": (2,) * 6, "Study": (3, 2, 1, 1, 1, 1),
         "Trip": (2, 1, 1, 1, 1, 1)}  # fmt: skip
HOLDS = {"bloom": ("Shove", "Wait"), "snare": ("Study", "Trip")}


def oil_table(text):
    """For each turn, action and amount of oil: the oil that is left, and the next turn."""
    table = {}
    for turn, die in (map(int, it) for it in re.findall(r"turn (\d+): (\d+)", text)):
        for name, dc, row in re.findall(r"(?m)^- (\w+).*DC (\d+): (.*)", text):
            prices = [round(10 * float(it)) for it in row.replace("−", "-").split(",")]
            for oil in range(121):
                margin = die + 1 - 2 * ((oil < 70) + (oil < 30) + (oil < 10)) - int(dc)
                band = sum(margin >= least for least in (-5, 0, 4, 8, 12))
                band = {1: min(band, 1), 20: max(band, 3)}.get(die, band)
                taken = TURNS[name][band] if name in TURNS else 1
                table[turn, name, oil] = min(max(oil + prices[band], 0), 120), turn + taken
    return table


def most_oil(state, text):
    """Keeps every amount of oil, where the prover keeps only the most."""
    table, end = oil_table(text), int(re.search(r"when turn (\d+) ends", text)[1]) + 1
    entered = {it.log[-1].turn: it.room for it in history(state)[1:]}
    errands = frozenset(entered[int(it)] for it in re.findall(r"entered on turn (\d+)", text))
    labyrinth = state.labyrinth
    cases = {state.turn: {(state.room, (), state.flasks, errands): {state.oil}}}
    for turn in range(state.turn, end):
        for (room, hold, flasks, left), amounts in cases.get(turn, {}).items():
            if max(labyrinth.distance(labyrinth.entrance, room), len(left)) > end - turn:
                continue
            options = [(name, (room, (), flasks, left)) for name in hold or ["Rest"]]
            if not hold:
                options += [("Use", (room, (), flasks - 1, left))] * (flasks > 0)
                options += [
                    ("Move", (to, HOLDS.get(state.hazards.get(to), ()), flasks, left - {to}))
                    for to in state.visited.intersection(labyrinth.exits[room].values())
                ]
            for name, case in options:
                for oil, then in {table[turn, name, it] for it in amounts}:
                    cases.setdefault(then, {}).setdefault(case, set()).add(oil)
    done = (it for it in cases[end] if it[0] == labyrinth.entrance and not it[3])
    return max(max(cases[end][case]) for case in done)


SEARCHES = {
    "OnlyWay": only_way,
    "Tour": tour,
    "Routes": routes,
    "Unentered": unentered,
    "Clear": clear,
    "Layouts": layouts,
    "Placings": placings,
    "Whereabouts": whereabouts,
    "Paths": paths,
    "MostOil": most_oil,
}
