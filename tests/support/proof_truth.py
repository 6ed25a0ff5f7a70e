"""Holds each line of a proof, as it is worded, against the true labyrinth and the true run."""

import re
from functools import cached_property
from itertools import pairwise

from brute_force import act, history, known_exits

from wtd_eval.labyrinth.game import Ending, Outcome, Verb
from wtd_eval.labyrinth.prompt.vocabulary import BANDS, action_name

CHECKS = {}


def false_statements(puzzle):
    """A line with a figure in it is false unless some check knows its form and bears it out."""
    truth, lines = Truth(puzzle), statements(puzzle)
    false = [line for line in lines if not truth.bears_out(line)]
    return false + ([] if truth.adds_up() else [lines[-1]])


def statements(puzzle):
    lines = [*([puzzle.forced.proof] if puzzle.forced else []), *puzzle.proof.split("\n")[1:]]
    return [line for line in lines if re.search(r"\d", line)]


def checks(pattern):
    return lambda method: CHECKS.setdefault(re.compile(pattern), method)


class Truth:
    def __init__(self, puzzle):
        self.puzzle, self.state, self.labyrinth = puzzle, puzzle.state, puzzle.state.labyrinth
        self.known, self.home = known_exits(self.state), self.labyrinth.entrance
        self.origin = -11 if self.state.difficulty.map_kept else self.home
        # What earlier lines have said, which later ones build on.
        self.ends, self.walker, self.total, self.left = [], self.state.room, 0, set()
        # Oil is planned for a labyrinth with no creatures, no coin and a thing that never moves.
        self.alone = self.state.copy()
        self.alone.creatures, self.alone.fortune = {}, 0
        self.alone.thing, self.alone.thing_waited = self.labyrinth.plinth, -1000

    def bears_out(self, line):
        for pattern, check in CHECKS.items():
            if match := pattern.fullmatch(line):
                try:
                    return check(self, *match.groups())
                except (LookupError, ValueError):
                    return False
        return False

    def adds_up(self):
        if self.alone.turn > self.state.turn:
            arrived = (self.alone.room, self.alone.oil) == (self.home, self.puzzle.answer)
            last_turn = int(re.search(r"when turn (\d+) ends", self.puzzle.question.text)[1])
            return arrived and not self.left and self.alone.turn == last_turn + 1
        return self.total in (0, self.puzzle.answer)

    @cached_property
    def after_turn(self):
        return {state.turn - 1: state for state in history(self.state)}

    def rooms(self, text):
        found = re.findall(r"\((-?\d+),(-?\d+)\)", text)
        return [self.origin + 10 * int(row) + int(column) for row, column in found]

    def around(self, room):
        return self.labyrinth.exits[room].values()

    def moves(self, start, end):
        rooms = {start}
        for moves in range(len(self.known)):
            if end in rooms:
                return moves
            rooms = {to for room in rooms for to in self.known[room].values()}
        raise ValueError("No known way joins them.")

    def has_hazard(self, rooms):
        return any(room in self.state.hazards for room in rooms)

    @checks(r"The answer is (\d+)\.")
    def answer(self, number):
        return int(number) == self.puzzle.answer

    @checks(r"(You are in \S+, and the entrance is \S+)\.")
    def place(self, text):
        return self.rooms(text) == [self.state.room, self.home]

    @checks(r"By the log, you have stood in these rooms, with these doorways: (.*)\.")
    def doorways(self, text):
        told = dict(zip(self.rooms(text), re.findall("[NESW]+", text), strict=True))
        exits = self.labyrinth.exits
        return told == {it: "".join(w[0] for w in exits[it]).upper() for it in self.state.visited}

    @checks(r"Of the rooms beyond those doorways, you never stood in (.*)\.")
    def unentered(self, text):
        self.total = len(self.rooms(text))
        return set(self.rooms(text)) == self.known.keys() - self.state.visited

    @checks(r"It is turn (\d+) of (\d+), which leaves (\d+) moves\.")
    def clock(self, *numbers):
        turn, limit = self.state.turn, self.state.difficulty.turns
        return [*map(int, numbers)] == [turn, limit, len(range(turn, limit + 1))]

    @checks(r"From (\S+), the moves .* are: (.*)\. Only (\w+) is in time\.")
    def fork(self, room, told, way):
        ways = self.known[self.rooms(room)[0]]
        moves = {it: 1 + self.moves(to, self.home) for it, to in ways.items()}
        self.walker, here = ways[way], self.walker
        return (
            self.rooms(room) == [here]
            and {it: int(far) for it, far in re.findall(r"(\w+) (\d+)", told)} == moves
            and way == min(moves, key=moves.get)
        )

    @checks(r"Only moving (\w+) can still (win|avoid a loss)\. .*")
    def forced(self, way, stake):
        """Every other action is played. Then even a walk or a portal with no delay is too slow."""
        state, forced = self.state, self.puzzle.forced.action
        portals = [room for room, hazard in state.hazards.items() if hazard == "portal"]
        for after in (act(state, action) for action in state.actions if action != forced):
            if after.ending and after.ending.outcome is Outcome.LOSS:
                continue
            apart = [self.labyrinth.distance(after.room, room) for room in (self.home, *portals)]
            fewest = min(apart[0], 4 + min(apart[1:]))
            lost_the_heart = stake == "win" and after.heart_room is not None
            if fewest + 2 * lost_the_heart <= state.difficulty.turns - after.turn + 1:
                return False
        for digit in str(self.puzzle.answer):
            moves = {it.direction[0]: it for it in state.actions if it.verb is Verb.MOVE}
            state = act(state, moves["?nesw"[int(digit)]])
        kept = state.ending.outcome is Outcome.WIN or state.ending is Ending.WAITED
        return kept and forced.direction == way and (stake == "win") == (state.heart_room is None)

    @checks(r"The fewest moves to (.*), in that order, are:")
    def columns(self, text):
        self.ends = self.rooms(text)
        return self.ends[-1] == self.home

    @checks(r"From (\S+): (.*)\.")
    def row(self, room, told):
        return told == ", ".join(str(self.moves(*self.rooms(room), end)) for end in self.ends)

    @checks(r"(\d+) to (\S+), by (.*)\.")
    def leg(self, moves, end, way):
        way, start = self.rooms(way), self.walker
        self.walker, self.total = way[-1], self.total + int(moves)
        steps = [to in self.around(room) for room, to in pairwise(way)]
        return [way[0], way[-1]] == [start, *self.rooms(end)] and steps == [True] * int(moves)

    @checks(r"No route enters a dead end\. .*")
    def junctions(self):
        self.ends = self.rooms(" ".join(re.findall(r"Junction \d+ is (\S+)", self.puzzle.proof)))
        return self.ends[:2] == [self.state.room, self.home]

    @checks(r"Junction (\d+) is \S+, with corridors to (.*)\.")
    def corridors(self, number, told):
        room, ends = self.ends[int(number) - 1], []
        tips = [(room, to, 1) for to in self.known[room].values()]
        for last, tip, moves in tips:
            if tip in self.ends:
                ends.append((self.ends.index(tip) + 1, moves))
            elif len(tips) < 1000:
                tips += [(tip, to, moves + 1) for to in self.known[tip].values() if to != last]
        return told == ", ".join(f"{end} [{moves}]" for end, moves in sorted(ends))

    @checks(r"1(?:-\d+)+: (\d+)\.")
    def share(self, routes):
        self.total += int(routes)
        return self.total <= self.puzzle.answer

    @checks(r"(?:A room cannot hold|So the rooms certain to hold no) .*: (.*)\.")
    def clear(self, text):
        return self.known.keys() >= {*self.rooms(text)} and not self.has_hazard(self.rooms(text))

    @checks(r"(\S+) may still hold: (.*)\.")
    def possible(self, room, kinds):
        return self.state.hazards.get(*self.rooms(room)) in (None, *kinds.split(", "))

    @checks(r"The tell in (\S+) needs a (\w+) in (.*)\.")
    def need(self, room, kind, text):
        causes = {it for it in self.around(*self.rooms(room)) if self.state.hazards.get(it) == kind}
        return bool(causes) and causes <= set(self.rooms(text))

    @checks(r"(?:\(\S+\) ?)+: (\d+)\.")
    def factor(self, layouts):
        self.total = (self.total or 1) * int(layouts)
        return self.puzzle.answer % self.total == 0

    @checks(r"By the log, the warned rooms are (.*)\.")
    def warned(self, text):
        return all(self.has_hazard(self.around(room)) for room in self.rooms(text))

    @checks(r"Only these rooms are joined to no quiet room: (.*)\.")
    def suspects(self, text):
        return self.state.hazards.keys() & self.known <= set(self.rooms(text))

    @checks(r"Certain, as .*: (.*)\.")
    def certain(self, text):
        return self.state.hazards.keys() >= set(self.rooms(text))

    @checks(r"\S+ still needs (.*)\.")
    def unmet(self, text):
        return self.has_hazard(self.rooms(text))

    @checks(r"(\(.*\)): (\d+ of .*)\.")
    def sizes(self, text, told):
        held, entered = self.state.hazards.keys() & self.rooms(text), self.state.visited
        return f"{len(held & entered)}/{len(held - entered)}" in re.findall(r"of ([\d/]+)", told)

    @checks(r"The thing began in (\S+)\.")
    def lair(self, text):
        return self.rooms(text) == [self.labyrinth.lair]

    @checks(r"After turn (\d+) you are in (\S+), (.*)\. It can be in ([^.]*)\.(?: Paths: .*)?")
    def thing(self, turn, room, sensed, text):
        state = self.after_turn[int(turn)]
        near = self.labyrinth.distance(state.thing, state.room) <= 2
        smelt = f"with {'the' if near else 'no'} stench"
        bearing = " and ".join(self.labyrinth.bearing(state.room, state.thing))
        true = ["Confused"] if state.confused else [smelt, f"{smelt} to the {bearing}"]
        return (
            self.rooms(room) == [state.room] and state.thing in self.rooms(text) and sensed in true
        )

    @checks(r"By the log, you must go back to (.*)\.")
    def errand(self, text):
        self.left = set(self.rooms(text))
        turns = re.findall(r"entered on turn (\d+)", self.puzzle.question.text)
        return self.left == {self.after_turn[int(turn)].room for turn in turns}

    @checks(r"More oil .* starts in (\S+) with (\S+) oil:")
    def outset(self, room, oil):
        return self.rooms(room) == [self.state.room] and round(10 * float(oil)) == self.state.oil

    @checks(r"Turn (\d+): (.*?)( to \S+)?, a (.*), leaves (\S+)\.")
    def deed(self, turn, name, room, band, oil):
        action = {action_name(action): action for action in self.alone.actions}[name]
        self.alone = act(self.alone, action)
        self.left.discard(self.alone.room)
        entry = self.alone.log[-1]
        told = int(turn), band, round(10 * float(oil))
        arrived = not room or self.rooms(room) == [self.alone.room]
        return arrived and told == (entry.turn, BANDS[entry.roll.band], entry.oil)
