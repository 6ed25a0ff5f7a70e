"""The puzzles as an environment: one question, one reply, and a reward of 1 if it is right."""

from typing import Any

from gymnasium.error import ResetNeeded

from wtd_eval.env.text import Info, Step, TextEnv, observed, refuse_unknown, reply_of, seeds_of
from wtd_eval.labyrinth.prompt.replies import read_number
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.puzzles.exporting import split_of
from wtd_eval.puzzles.puzzle import Puzzle, puzzle_for
from wtd_eval.puzzles.setup import load_setup
from wtd_eval.puzzles.skills import DEFAULT_SEEDS


class PuzzleEnv(TextEnv):
    """The observation is the request, and the action is the reply's text.

    Args:
        condition: `baseline` asks for a number only, and `reasoning` lets the reply think first.
        skill: Draw only puzzles of `map`, `reckoning`, `hazards`, `tracking` or `budgeting`.
        level: Draw only puzzles of level 1, 2 or 3.
        split: `train` draws puzzles that nothing measures on, and `test` draws the task's own.
        reveal: Whether `info` holds the answer and its proof from the start, under `hidden`.
    """

    def __init__(
        self,
        condition: str = "baseline",
        *,
        skill: str | None = None,
        level: int | None = None,
        split: str = "train",
        reveal: bool = False,
        render_mode: None = None,
    ) -> None:
        setup = load_setup(condition, skill, level)
        super().__init__(split_of(setup, seeds_of(split, DEFAULT_SEEDS)), reveal, render_mode)
        self._condition = setup.condition
        self._puzzle: Puzzle | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, Info]:
        refuse_unknown(options or {}, [])
        self._puzzle = puzzle = puzzle_for(self._choose_seed(seed))
        observation, info = observed(puzzle.request(self._condition))
        return observation, info | self._about(puzzle)

    def step(self, action: str) -> Step:
        """There is one step, so a reply that cannot be read gets no correction."""
        if not (puzzle := self._puzzle):
            raise ResetNeeded("No puzzle is waiting for its answer. Call reset() to draw one.")
        given = read_number(reply_of(action).text, self._condition is Condition.REASONING)
        self._puzzle, right = None, given == puzzle.answer
        ending = "bad_reply" if given is None else "right" if right else "wrong"
        info: Info = {
            "messages": [],
            "outcome": "win" if right else "loss",
            "ending": ending,
            "seed": puzzle.seed,
        }
        told = "That is right." if right else "That is wrong."
        return told, float(right), True, False, info | self._about(puzzle)

    def _about(self, puzzle: Puzzle) -> Info:
        info: Info = {"skill": puzzle.skill.value, "level": puzzle.level}
        if self._reveal:
            info["hidden"] = {"seed": puzzle.seed, "answer": puzzle.answer, "proof": puzzle.proof}
        return info
