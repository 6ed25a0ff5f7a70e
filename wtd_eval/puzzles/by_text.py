"""Solves a puzzle from its message alone, as a model must."""

import re
from collections.abc import Iterator, Sequence

from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.prompt.chart import read_chart
from wtd_eval.labyrinth.prompt.readback import read_view
from wtd_eval.labyrinth.prompt.vocabulary import SECTIONS
from wtd_eval.puzzles.puzzle import HEADING, OPENING
from wtd_eval.puzzles.questions.hazards import Clear, Layouts, Placings
from wtd_eval.puzzles.questions.oil import MostOil
from wtd_eval.puzzles.questions.question import Question
from wtd_eval.puzzles.questions.routes import Routes
from wtd_eval.puzzles.questions.tracking import Paths, Whereabouts
from wtd_eval.puzzles.questions.walking import OnlyWay, Tour, Unentered

_ASKING = f"\n{HEADING}\n{OPENING}\n"


def reply_to(user_messages: Sequence[str]) -> str | None:
    """The reply that solves a request's puzzle, in either condition. None if it asks none."""
    if not user_messages or _ASKING not in user_messages[0]:
        return None
    position, _, asked = user_messages[0].partition(_ASKING)
    text, known = asked.rpartition("\n\n")[0], KnownMap(read_view(f"{position}\n{SECTIONS[-1]}\n"))
    for question in _guesses(text):
        if question.text == text and (solution := question.solve(known)):
            return str(solution.answer)
    raise ValueError("This is not one of the puzzles' questions.")


def _guesses(text: str) -> Iterator[Question]:
    """A question of each kind for which the text has the facts."""
    yield from (OnlyWay(), Unentered(), Clear(), Layouts())
    if numbers := [int(it) for it in re.findall(r"\d+", text)]:
        yield Tour(tuple(zip(numbers[::2], numbers[1::2], strict=False)))
        yield from (Routes(numbers[0]), Placings(numbers[0], numbers[-1]))
    if dice := re.findall(r"turn (\d+): (\d+)", text):
        errands = map(int, re.findall(r"entered on turn (\d+)", text))
        yield MostOil(int(dice[0][0]), tuple(int(die) for _, die in dice), tuple(errands))
    if plan := read_chart(text):
        yield from (Whereabouts(plan), Paths(plan, numbers[-1]))
