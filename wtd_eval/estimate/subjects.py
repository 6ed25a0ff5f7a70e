"""From a task's name and options to what is needed to estimate it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.splits import BENCHMARK_SEEDS
from wtd_eval.estimate import labyrinth, puzzles
from wtd_eval.estimate.usage import Sample, Sizes
from wtd_eval.labyrinth.game.rules import DIFFICULTIES
from wtd_eval.labyrinth.prompt.wording import Condition
from wtd_eval.labyrinth.setup import setup_from
from wtd_eval.puzzles.exporting import setup_from as puzzles_from
from wtd_eval.puzzles.skills import DEFAULT_SEEDS

_REPLY_TOKENS = {Condition.BASELINE: 1, Condition.REASONING: 300}
_ADVENTURE_REPLY_TOKENS = 400


class Subject(NamedTuple):
    variation: str
    """How the options change the task, in words."""
    default_seeds: Sequence[int]
    reply_tokens: int
    """What a reply is taken to hold, unless the user says."""
    sample: Callable[[Sizes], Sample]
    played: Callable[[Sequence[int]], Sequence[int]] = list
    """Those of some seeds that the task would keep."""


def subject_of(task: str, options: Mapping[str, str], player: str) -> Subject:
    game = task.removesuffix("_reasoning")
    condition = Condition.BASELINE if task == game else Condition.REASONING
    if game in DIFFICULTIES:
        setup = setup_from(game, condition, options)
        sample = partial(labyrinth.sample, setup, player)
        return Subject(setup.variation, BENCHMARK_SEEDS, _REPLY_TOKENS[condition], sample)
    if game == "puzzles":
        batch = puzzles_from(condition, options)
        variation = batch.label.partition(", ")[2]
        count = partial(puzzles.sample, batch)
        return Subject(variation, DEFAULT_SEEDS, _REPLY_TOKENS[condition], count, batch.among)
    if task == "adventure":
        from wtd_eval.estimate import adventure  # It imports Inspect, which is slow.

        setups = adventure.setups_from(options)
        stories = setups[0].label if len(setups) == 1 else f"{len(setups)} stories"
        variation = f"{stories}, {setups[0].asked.name}"
        return Subject(variation, [1], _ADVENTURE_REPLY_TOKENS, partial(adventure.sample, setups))
    raise BadInput(
        f"Cannot estimate {task[:40]!r}. The tasks are {', '.join(DIFFICULTIES)} and puzzles, "
        "each with or without _reasoning, and adventure."
    )
