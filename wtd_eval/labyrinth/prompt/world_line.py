"""The line of the log that describes another world, and the way back from it to that world.

It stands in the log, and not only in the rules, so that it holds under any wording.
"""

import re

from wtd_eval.core.messages import Line
from wtd_eval.labyrinth.game.rules import Difficulty, Span
from wtd_eval.labyrinth.game.worlds import is_other_world, is_reshaped, world
from wtd_eval.labyrinth.prompt.parsing import line_after, number_in
from wtd_eval.labyrinth.prompt.vocabulary import CONTENTS, DOT, contents, counted, some


def world_lines(difficulty: Difficulty) -> tuple[Line, ...]:
    """The four difficulties need none. What a world lacks goes unmentioned."""
    if not is_other_world(difficulty):
        return ()
    facts = [f"the Heart {some(difficulty.heart_distance, 'room')} from the entrance"]
    if is_reshaped(difficulty):
        facts = [f"a {difficulty.size} by {difficulty.size} grid", *facts, *contents(difficulty)]
    if difficulty.fortune:
        facts.append(counted(difficulty.fortune, "Fortune point"))
    if difficulty.tier:
        facts.append(f"the thing, at tier {difficulty.tier}")
    return (Line("fact", f"World: {DOT.join(facts)}"),)


def read_world(text: str, base: Difficulty) -> Difficulty:
    """The world that a text describes, apart from its turns and its map."""
    if not (line := line_after("World", text)):
        return base
    shape: dict[str, object] = {}
    if size := number_in(r"(\d+) by", line):
        shape = {name: _span(noun, line) for name, noun in CONTENTS.items()}
        shape |= {"size": size, "heart_distance": _span("room", line)}
    fortune, tier = number_in(r"(\d+) Fortune", line), number_in(r"tier (\d)", line)
    return world(base, fortune=fortune, tier=tier, **shape)


def _span(noun: str, line: str) -> Span:
    found = re.search(rf"(\d+)(?: to (\d+))? {noun}", line)
    return (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
