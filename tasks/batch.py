"""How a batch of runs, of any game, meets faults."""

from logging import getLogger
from typing import TYPE_CHECKING, Any

from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSpec
from inspect_ai.model import get_model
from inspect_ai.scorer import SampleScore
from inspect_ai.solver import Generate, Solver, TaskState, solver
from pydantic import JsonValue

from wtd_eval.core.inputs import BadInput

if TYPE_CHECKING:
    from wtd_eval.core.options import BatchOptions
    from wtd_eval.core.setup import Setup

logger = getLogger(__name__)


def batch_options(setup: "Setup", how: "BatchOptions") -> dict[str, Any]:
    """Arguments for a `Task`. With `keep_going`, no run of faults stops the batch.

    A run that fails is scored as unfinished, and the rest go on. The log then ends with the status
    `error`, results and all, since that alone makes `eval_set` play the failed runs again.
    """
    return {
        "fail_on_error": True,
        "continue_on_fail": True,
        "score_on_error": True,
        "early_stopping": BatchGuard(setup, how),
        "setup": fingerprint(setup.digest),
    }


@solver
def fingerprint(digest: str) -> Solver:
    """A step that does nothing but put a setup's digest in the task's plan.

    `eval_set` knows a task by its plan and its arguments. Those hold only a file's path, so
    without this it would take runs of an edited prompt for runs of the new one.
    """

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        return state

    return solve


class BatchStopped(BadInput):
    """There is no use in playing the rest of a batch."""


class BatchGuard:
    """Stops a batch that cannot give a true score, and says the cause and the cure."""

    def __init__(self, setup: "Setup", how: "BatchOptions") -> None:
        self._setup, self._how = setup, how

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        from wtd_eval.serving.client import Client
        from wtd_eval.solvers.batch_health import HEALTH, Health
        from wtd_eval.tasks.summary import summarise_at_exit

        # A retry carries its first attempt's metadata.
        begun = self._setup.from_metadata(task.metadata or {})
        if begun and begun.digest != self._setup.digest:
            _rich_traceback_guard = True
            raise BatchStopped(
                "A file that this task reads has changed since the batch began, so its runs would "
                "not be alike. Restore the file and retry the first log, or start a new batch."
            )
        # One task may be run on several models at once, so no batch's state is kept on `self`.
        HEALTH.set(Health(Client(get_model(), self._how.context_window), self._how.keep_going))
        summarise_at_exit(task)
        if task.config.epochs_reducer not in (None, [], ["mean"]):
            logger.warning("--epochs-reducer has no effect: each rate weighs every seed once.")
        return "wtd_eval"

    async def schedule_sample(self, id: str | int, epoch: int) -> None:
        _stop_if_hopeless()

    async def complete_sample(
        self, id: str | int, epoch: int, scores: dict[str, SampleScore]
    ) -> None:
        from wtd_eval.solvers.batch_health import HEALTH

        health = HEALTH.get()
        health.ended((id, epoch))
        # Once there have been replies, a batch stops only in place of starting another run, so
        # that a few faults at its very end do not cost it its results.
        if not health.answered:
            _stop_if_hopeless()

    async def complete_task(self) -> dict[str, JsonValue]:
        return {}


def _stop_if_hopeless() -> None:
    from wtd_eval.solvers.batch_health import HEALTH, RUNS_IN_A_ROW

    if fault := HEALTH.get().hopeless:
        _rich_traceback_guard = True  # Rich, which prints the error, then leaves out the frames.
        raise BatchStopped(
            f"{RUNS_IN_A_ROW} runs in a row ended without a usable reply. {fault.message}\n"
            "To play every run regardless, add -T keep_going=true."
        )
