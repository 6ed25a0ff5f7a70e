"""One puzzle, asked: the game's own turn if the position has a forced move, then the question.

Each is a request of its own with one correction, so neither gives the other away.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from wtd_eval.core.messages import Message
from wtd_eval.core.reply import Reply
from wtd_eval.labyrinth.game import Action
from wtd_eval.labyrinth.prompt.lines import action_line
from wtd_eval.labyrinth.prompt.replies import read_number
from wtd_eval.labyrinth.prompt.vocabulary import action_name
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.puzzles.puzzle import ForcedMove, Puzzle, in_one_piece, puzzle_for
from wtd_eval.puzzles.record import Asked, PuzzleRecord
from wtd_eval.puzzles.setup import Setup
from wtd_eval.puzzles.skills import kind_of

CORRECTIONS = {
    Condition.BASELINE: "No single number could be read from that. Write only the answer, as one "
    "whole number in digits.",
    Condition.REASONING: "No single number could be read from your last line. Finish with a line "
    "that holds only the answer, as one whole number in digits.",
}


class _Part(NamedTuple):
    asked: Asked
    read: Callable[[Reply], int | None]


class Conversation:
    """Until it has an `ending`, send `request()` and give what comes back to `answer()`."""

    def __init__(self, setup: Setup, seed: int, epoch: int = 1, one_try: bool = False) -> None:
        """With `one_try`, only the question is asked, and it gets no correction."""
        self.setup, self.seed, self._one_try = setup, seed, one_try
        self.question: Asked | None = None
        self.move: Asked | None = None
        self.played = 0

    @property
    def ending(self) -> str | None:
        if self._one_try and self.question and self.question.replies:
            return ending_of(self.question) or "bad_reply"
        return ending_of(self.question) if self.question else None

    @property
    def turn(self) -> int:
        return self.played + 1

    @property
    def waiting(self) -> Asked:
        return self._parts[self.played].asked

    def request(self) -> list[Message]:
        return self.waiting.request(len(self.waiting.replies))

    def answer(self, reply: Reply) -> None:
        if self.ending:
            raise ValueError("The puzzle has been answered.")
        asked, read = self._parts[self.played]
        asked.replies.append(reply)
        asked.given = None if reply.cut else read(reply)
        self.played += asked.is_over

    def record(self, unfinished: str | None = None) -> PuzzleRecord:
        skill, level = kind_of(self.seed)
        return PuzzleRecord(
            setup=self.setup,
            seed=self.seed,
            skill=skill.value,
            level=level,
            question=self.question,
            move=self.move,
            unfinished=None if self.ending else unfinished or "stopped",
        )

    def close(self) -> None:
        """A puzzle holds nothing that must be let go."""

    @cached_property
    def _parts(self) -> list[_Part]:
        """The first request builds the puzzle, so that a failure to build it leaves a record."""
        puzzle, condition = puzzle_for(self.seed), self.setup.condition
        question = _question(puzzle, condition)
        move = puzzle.forced and _move(puzzle, puzzle.forced, condition)
        self.question, self.move = question.asked, move.asked if move else None
        parts = [move, question] if move and not self._one_try else [question]
        for asked, _ in parts:
            asked.messages = self.setup.as_sent(asked.messages)
        return parts


def ending_of(question: Asked) -> str | None:
    if not question.is_over:
        return None
    if question.given is None:
        return "bad_reply"
    return "right" if question.is_right else "wrong"


def _question(puzzle: Puzzle, condition: Condition) -> _Part:
    question = puzzle.question
    asked = Asked(
        messages=puzzle.request(condition),
        correction=CORRECTIONS[condition],
        text=question.text,
        answer=puzzle.answer,
        proof=puzzle.proof,
    )
    reasons, unit, route = condition is Condition.REASONING, question.unit, question.is_route
    return _Part(asked, lambda reply: read_number(reply.text, reasons, unit, route))


def _move(puzzle: Puzzle, forced: ForcedMove, condition: Condition) -> _Part:
    game = puzzle.turn(condition)
    actions = game.view.actions

    def read(reply: Reply) -> int | None:
        choice = game.read(reply)
        return actions.index(choice) + 1 if isinstance(choice, Action) else None

    asked = Asked(
        messages=in_one_piece(game.request()),
        correction=game.setup.texts.correction_for(len(actions)),
        text="\n".join(f"{number}. {action_line(it)}" for number, it in enumerate(actions, 1)),
        choices=[*map(action_name, actions)],
        answer=actions.index(forced.action) + 1,
        proof=forced.proof,
    )
    return _Part(asked, read)
