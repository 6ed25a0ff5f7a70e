"""The runs that a replay shows: read from one log, or paired across two."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from inspect_ai.log import EvalSample

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.replaying import Replayable
from wtd_eval.core.terminal import printable
from wtd_eval.review.logs import Log, newest_first, open_log

Tell = Callable[[str], None]


@dataclass(frozen=True)
class Run:
    log: Log
    record: Replayable
    epoch: int
    cause: str
    """What the log says of the error or the limit that stopped the run, if one did."""

    @property
    def game(self) -> frozenset[tuple[str, object]]:
        return frozenset(self.record.setup.same_game.items())

    @property
    def key(self) -> tuple[object, int, int]:
        """Two runs with the same key met the same game, and so may stand side by side."""
        return self.game, self.record.seed, self.epoch


Match = tuple[Run, ...]
"""What the page shows at one time: a run, or a pair of them."""


def load_matches(locations: Sequence[str], seeds: Sequence[int] | None, tell: Tell) -> list[Match]:
    """The runs of one log, or the pairs of two. `tell` hears of any runs that are left out."""
    logs = [_open(location, tell) for location in locations]
    if logs[0].game != logs[-1].game:
        raise _cannot_pair(logs, f"one is of the {logs[0].game}, and one of the {logs[-1].game}")
    first, *others = (_runs_in(log, seeds, tell) for log in logs)
    return _paired(first, others[0], tell) if others else [(run,) for run in first]


def _open(location: str, tell: Tell) -> Log:
    """In a folder, logs of a game with no replay are passed over, if there is any other."""
    logs = (open_log(path, running_ok=True) for path in newest_first(location))
    newest = next(logs)
    log = newest if newest.spec.replay else next((it for it in logs if it.spec.replay), newest)
    path = log.path
    if not location.endswith(PurePath(path).name):
        tell(f"The newest log in {location}{'' if log is newest else ' with a replay'} is {path}.")
    if not log.spec.replay:
        folder = shlex.quote(log.location.rpartition("/")[0] or str(path))
        raise _bad(
            f"{path} is a log of {log.header.eval.task[:80]}, which has no replay. "
            f"Read it in Inspect's viewer: inspect view --log-dir {folder}"
        )
    return log


def _runs_in(log: Log, seeds: Sequence[int] | None, tell: Tell) -> list[Run]:
    runs, unplayed = [], 0
    for sample in log.samples():
        if record := log.spec.record_in(sample.store):
            runs.append(Run(log, record, sample.epoch, _cause(sample)))
        else:
            unplayed += 1
    if log.header.status == "started":
        tell(f"{log.path} is still running, or was killed. It may lack runs.")
    if not runs:
        raise _bad(f"{log.path} holds no run that was played.")
    if unplayed:
        tell(f"Samples of {log.path} left out because they hold no run: {unplayed}.")
    held = {run.record.seed for run in runs}
    wanted = held if seeds is None else set(seeds)
    if missing := wanted - held:
        raise _bad(f"{log.path} has no run of seed {_some(missing)}. It has {_some(held)}.")
    runs.sort(key=lambda run: (run.record.setup.label, run.record.seed, run.epoch))
    return [run for run in runs if run.record.seed in wanted]


def _cause(sample: EvalSample) -> str:
    if sample.limit:
        return f"The {sample.limit.type} limit was {sample.limit.limit:,.10g}."
    return sample.error.message if sample.error else ""


def _paired(first: list[Run], second: list[Run], tell: Tell) -> list[Match]:
    logs = [first[0].log, second[0].log]
    if not {run.game for run in first} & {run.game for run in second}:
        name, _ = min(first[0].game - second[0].game, key=lambda item: item[0])
        what = name.removesuffix("_sha256").replace("_", " ")
        raise _cannot_pair(logs, f"the {what} differs, so a seed is not the same game in both")
    partners = {run.key: run for run in second}
    pairs: list[Match] = [(run, partners[run.key]) for run in first if run.key in partners]
    if not pairs:
        raise _cannot_pair(logs, "they have no seed in common")
    shared = {run.key for run, _ in pairs}
    if alone := sum(run.key not in shared for run in (*first, *second)):
        tell(f"Runs left out because only one log has their game, seed and epoch: {alone}.")
    return pairs


def _some(seeds: set[int]) -> str:
    listed = [str(seed) for seed in sorted(seeds)]
    return ", ".join(listed if len(listed) <= 6 else [*listed[:4], "…", listed[-1]])


def _cannot_pair(logs: Sequence[Log], why: str) -> BadInput:
    return _bad(f"{logs[0].path} and {logs[-1].path} cannot go side by side: {why}.")


def _bad(message: str) -> BadInput:
    return BadInput(printable(message))
