"""How a batch of runs, of either game, meets faults."""

from logging import getLogger
from typing import Any

from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSpec
from inspect_ai.scorer import SampleScore
from pydantic import JsonValue

from wtd_eval.core.inputs import BadInput

logger = getLogger(__name__)

REFUSALS_IN_A_ROW = 3


def batch_options(keep_going: bool = False) -> dict[str, Any]:
    """Arguments for a `Task`.

    A run that fails is scored as unfinished, and the rest go on. The log then ends with the status
    `error`, results and all, since that alone makes `eval_set` play the failed runs again.
    """
    return {
        "fail_on_error": True,
        "continue_on_fail": True,
        "score_on_error": True,
        "early_stopping": None if keep_going else Watch(),
    }


class Watch:
    """Stops a batch whose every request is refused, and tells of an option that has no effect."""

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        self._refusals = 0
        if task.config.epochs_reducer not in (None, [], ["mean"]):
            logger.warning("--epochs-reducer has no effect: each rate counts every run once.")
        return "wtd_eval"

    async def schedule_sample(self, id: str | int, epoch: int) -> None:
        pass

    async def complete_sample(
        self, id: str | int, epoch: int, scores: dict[str, SampleScore]
    ) -> None:
        from wtd_eval.solvers.faults import REFUSALS

        reasons = [(run.score.metadata or {}).get("unfinished") for run in scores.values()]
        refusal = next((r for r in REFUSALS.values() if r.reason in reasons), None)
        self._refusals = self._refusals + 1 if refusal else 0
        if refusal and self._refusals >= REFUSALS_IN_A_ROW:
            raise BadInput(f"Stopped after {self._refusals} refusals in a row. {refusal.advice}")

    async def complete_task(self) -> dict[str, JsonValue]:
        return {}
