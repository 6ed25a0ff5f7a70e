"""The labyrinth as an environment: one step for each request that an eval would send."""

from typing import Any

from gymnasium.error import ResetNeeded

from wtd_eval.core.splits import BENCHMARK_SEEDS, Split
from wtd_eval.env.text import Info, Step, TextEnv, observed, refuse_unknown, reply_of, seeds_of
from wtd_eval.labyrinth.conversation import Conversation
from wtd_eval.labyrinth.game import Call, Ending
from wtd_eval.labyrinth.milestones import milestones_of
from wtd_eval.labyrinth.options import one_of, whole_number
from wtd_eval.labyrinth.prompt.vocabulary import ENDINGS
from wtd_eval.labyrinth.setup import setup_from
from wtd_eval.labyrinth.truth import layout_of, truth_of

_MOST_EPOCHS = 10**9 - 1


class LabyrinthEnv(TextEnv):
    """The observation is the request, and the action is the reply's text.

    Args:
        difficulty: `drowsing`, `stirring`, `hunting` or `ravening`.
        condition: `baseline` asks for a number only, and `reasoning` lets the reply think first.
        split: `train` plays seeds that nothing measures on, and `test` plays the benchmark's.
        reward: `win` gives 1 at a win. `progress` gives each step's change in the run's progress.
        reveal: Whether every `info` holds what the player cannot know, under `hidden`.
        options: The tasks' options, such as `map=False` or `wording="full"`.
    """

    def __init__(
        self,
        difficulty: str = "stirring",
        condition: str = "baseline",
        *,
        split: str = "train",
        reward: str = "win",
        reveal: bool = False,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        super().__init__(Split(seeds_of(split, BENCHMARK_SEEDS)), reveal, render_mode)
        self._setup = setup_from(difficulty, condition, options)
        self._by_progress = one_of("reward", reward, ("win", "progress")) == "progress"
        self._run: Conversation | None = None
        self._earned = 0.0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, Info]:
        """Begin a run. `options={"epoch": 2}` gives the same labyrinth other dice."""
        refuse_unknown(options := options or {}, ["epoch"])
        epoch = whole_number("epoch", options.get("epoch", 1), 1, _MOST_EPOCHS)
        self._run = Conversation.start(self._setup, self._choose_seed(seed), epoch)
        self._earned = 0.0
        return self._observe(self._run)

    def step(self, action: str) -> Step:
        """A run is never truncated, since the turn limit is one of the game's own endings."""
        if not (run := self._run) or run.ending:
            raise ResetNeeded("No run is in progress. Call reset() to begin one.")
        run.answer(reply_of(action))
        before, self._earned = self._earned, self._worth(run)
        observation, info = self._observe(run)
        return observation, self._earned - before, run.ending is not None, False, info

    def _worth(self, run: Conversation) -> float:
        if self._by_progress:
            return milestones_of(run.state).progress
        return float(run.ending is Ending.ESCAPED)

    def _observe(self, run: Conversation) -> tuple[str, Info]:
        observation, info = _ended(run, run.ending) if run.ending else _waiting(run)
        if self._reveal:
            info["hidden"] = {
                "seed": run.state.seed,
                "progress": milestones_of(run.state).progress,
                # As texts of JSON, since a vector environment would take nested tables apart.
                "layout": layout_of(run.state.labyrinth).model_dump_json(),
                "truth": truth_of(run.state).model_dump_json(),
            }
        return observation, info


def _waiting(run: Conversation) -> tuple[str, Info]:
    observation, info = observed(run.request())
    numbers = range(1, len(run.view.actions) + 1)
    replies = [call.name for call in Call] if run.view.offer else list(map(str, numbers))
    return observation, info | {"turn": run.turn, "kind": run.exchange.kind, "replies": replies}


def _ended(run: Conversation, ending: Ending) -> tuple[str, Info]:
    """The seed and the progress would give the labyrinth away, so they wait until now."""
    milestones = milestones_of(run.state)
    return f"The run ends: {ENDINGS[ending]}. A {ending.outcome}.", {
        "messages": [],
        "turn": milestones.last_turn,
        "kind": "end",
        "replies": [],
        "outcome": ending.outcome.value,
        "ending": ending.value,
        "progress": milestones.progress,
        "seed": run.state.seed,
    }
