"""Solves a puzzle from its message alone, as a model must."""

from collections.abc import Sequence

from wtd_eval.labyrinth.knowledge.known_map import KnownMap
from wtd_eval.labyrinth.prompt.readback import read_view
from wtd_eval.labyrinth.prompt.vocabulary import SECTIONS
from wtd_eval.puzzles.puzzle import HEADING, OPENING
from wtd_eval.puzzles.questions.hazards import Clear, Layouts
from wtd_eval.puzzles.questions.last_moment import OnlyWay
from wtd_eval.puzzles.questions.oil import MostOil
from wtd_eval.puzzles.questions.placings import Placings
from wtd_eval.puzzles.questions.question import Question
from wtd_eval.puzzles.questions.routes import Routes
from wtd_eval.puzzles.questions.tour import Tour
from wtd_eval.puzzles.questions.tracking import Paths, Whereabouts
from wtd_eval.puzzles.questions.unentered import Unentered

_KINDS = (OnlyWay, Tour, Routes, Unentered, Clear, Layouts, Placings, Whereabouts, Paths, MostOil)
_ASKING = f"\n{HEADING}\n{OPENING}\n"


def reply_to(user_messages: Sequence[str]) -> str | None:
    """The reply that solves a request's puzzle, in either condition. None if it asks none."""
    if not user_messages or _ASKING not in user_messages[0]:
        return None
    question, known = read_puzzle(user_messages[0])
    if not (solution := question.solve(known)):
        raise ValueError("The question has no answer.")
    return str(solution.answer)


def read_puzzle(message: str) -> tuple[Question, KnownMap]:
    position, _, asked = message.partition(_ASKING)
    text = asked.rpartition("\n\n")[0]
    for kind in _KINDS:
        if question := kind.read(text):
            return question, KnownMap(read_view(f"{position}\n{SECTIONS[-1]}\n"))
    raise ValueError("This is not one of the puzzles' questions.")
