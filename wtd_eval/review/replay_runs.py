"""The runs that a replay shows: read from one log, or paired across two."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from inspect_ai.log import EvalSample, read_eval_log, read_eval_log_samples

from wtd_eval.adventure import record as fiction
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.terminal import printable
from wtd_eval.games import game_named
from wtd_eval.labyrinth.record import RunRecord
from wtd_eval.review.logs import Log, find_logs, open_log, reading

Run = RunRecord | fiction.Record
Tell = Callable[[str], None]

_UNREAD = {"events", "messages", "attachments", "events_data", "timelines"}
# Unless these are equal, the same seed is not the same game.
_SAME_GAME = {"difficulty": "difficulty", "rules_version": "rules version", "story_sha256": "story"}


@dataclass(frozen=True)
class Reel:
    """A log's runs, in order, by seed and epoch."""

    log: Log
    runs: dict[tuple[int, int], Run]

    @property
    def player(self) -> str:
        return self.log.header.eval.model


def load_reels(paths: Sequence[Path], seeds: Sequence[int] | None, tell: Tell) -> list[Reel]:
    """The runs that all these logs hold, for these seeds. `tell` hears of any that are left out."""
    logs = [open_log(_one_log(path, tell), running_ok=True) for path in paths]
    _check_same_game(logs[0], logs[-1])
    reels = [_reel(log, seeds, tell) for log in logs]
    shared = [key for key in reels[0].runs if key in reels[-1].runs]
    if not shared:
        raise _bad(f"{logs[0].path} and {logs[-1].path} have no seed in common.")
    if alone := sum(len(reel.runs) - len(shared) for reel in reels):
        tell(f"Runs left out because only one log has their seed and epoch: {alone}.")
    return [replace(reel, runs={key: reel.runs[key] for key in shared}) for reel in reels]


def _one_log(path: Path, tell: Tell) -> Path:
    found = find_logs([path])
    if not path.expanduser().is_dir():
        return found[0]
    with reading(path):
        newest = max(found, key=lambda file: file.stat().st_mtime)
    tell(f"The newest log in {path} is {newest}.")
    return newest


def _check_same_game(first: Log, second: Log) -> None:
    cannot = f"{first.path} and {second.path} cannot go side by side"
    if first.game != second.game:
        raise _bad(f"{cannot}: one is of the labyrinth, and one of an adventure.")
    ours, theirs = (log.header.eval.metadata or {} for log in (first, second))
    for key, name in _SAME_GAME.items():
        if ours.get(key) != theirs.get(key):
            raise _bad(f"{cannot}: the {name} differs, so a seed is not the same game in both.")


def _reel(log: Log, seeds: Sequence[int] | None, tell: Tell) -> Reel:
    runs: dict[tuple[int, int], Run] = {}
    unplayed = 0
    with reading(log.path):
        for sample in _samples(log):
            if run := _run_in(sample, log):
                runs[run.seed, sample.epoch] = run
            else:
                unplayed += 1
    if log.header.status == "started":
        tell(f"{log.path} is still running, or was killed. It may lack runs.")
    if not runs:
        raise _bad(f"{log.path} holds no run that was played.")
    if unplayed:
        tell(f"Samples of {log.path} left out because they hold no run: {unplayed}.")
    held = {seed for seed, _ in runs}
    wanted = held if seeds is None else set(seeds)
    if missing := wanted - held:
        raise _bad(f"{log.path} has no run of seed {_some(missing)}. It has {_some(held)}.")
    return Reel(log, {key: runs[key] for key in sorted(runs) if key[0] in wanted})


def _samples(log: Log) -> Iterable[EvalSample]:
    path = log.path.absolute()
    if log.format == "json":  # Sample by sample, Inspect would parse the whole file each time.
        return read_eval_log(path, format="json").samples or []
    return read_eval_log_samples(path, False, format="eval", exclude_fields=_UNREAD)


def _run_in(sample: EvalSample, log: Log) -> Run | None:
    record: Run | None = game_named(log.game).record_in(sample.store)
    return record


def _some(seeds: set[int]) -> str:
    listed = [str(seed) for seed in sorted(seeds)]
    return ", ".join(listed if len(listed) <= 6 else [*listed[:4], "…", listed[-1]])


def _bad(message: str) -> BadInput:
    return BadInput(printable(message))
