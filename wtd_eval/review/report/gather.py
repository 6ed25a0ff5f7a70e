"""From files and folders to each entrant's runs, with every run counted once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from inspect_ai.log import read_eval_log_sample_summaries, read_eval_log_samples

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.terminal import printable
from wtd_eval.review.logs import Log, find_logs, open_log, reading
from wtd_eval.review.report.entrants import Arena, Entrant, identify
from wtd_eval.review.report.runs import NOT_REACHED, Run, run_of

Field = dict[Entrant, list[Run]]

_STOPPED = {"error": "ended with an error", "cancelled": "was cancelled"}
_BULK = {"messages", "events", "store", "attachments"}


@dataclass
class Gathered:
    arenas: dict[Arena, Field] = field(default_factory=dict)
    logs: list[Path] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Source:
    """What is kept of a log once it has been read."""

    path: Path
    arena: Arena
    entrant: Entrant
    task_id: str
    """A retry keeps it; an independent eval has its own."""
    created: str
    status: str
    server: str | None


@dataclass(frozen=True)
class _Attempt:
    source: _Source
    run: Run
    uuid: str | None = None
    invalidated: bool = False


def gather(paths: Iterable[str | Path]) -> Gathered:
    gathered = Gathered()
    attempts: list[_Attempt] = []
    for path in find_logs(paths):
        try:
            attempts += _read(open_log(path))
            gathered.logs.append(path)
        except BadInput as error:
            gathered.skipped.append(error.message)
    if not attempts:
        raise BadInput("\n".join(["There is no log to report on.", *gathered.skipped]))
    counted = _once_each(attempts)
    plays: Counter[tuple[Arena, Entrant, int]] = Counter()
    for attempt in counted:
        arena, entrant, run = attempt.source.arena, attempt.source.entrant, attempt.run
        if arena.game == "adventure":  # Its epochs are all alike, so another eval is one more.
            plays[arena, entrant, run.seed] += 1
            run = replace(run, epoch=plays[arena, entrant, run.seed])
        gathered.arenas.setdefault(arena, {}).setdefault(entrant, []).append(run)
    gathered.notes = _notes(attempts, counted)
    return gathered


def _read(log: Log) -> list[_Attempt]:
    header, spec, path = log.header, log.header.eval, log.location
    with reading(log.path):
        task_id = spec.task_id or spec.eval_id
        source = _Source(
            log.path, *identify(log), task_id, spec.created, header.status, spec.model_base_url
        )
        samples = read_eval_log_sample_summaries(path, log.format)
        invalid = set()
        if header.invalidated:  # Summaries do not say which samples are.
            whole = read_eval_log_samples(path, False, format=log.format, exclude_fields=_BULK)
            invalid = {sample.uuid for sample in whole if sample.invalidation}
        attempts = [
            _Attempt(source, run_of(sample, log.game), sample.uuid, sample.uuid in invalid)
            for sample in samples
        ]
        held = {(attempt.run.seed, attempt.run.epoch) for attempt in attempts}
        attempts += [
            _Attempt(source, Run(seed, epoch, NOT_REACHED))
            for epoch in range(1, (spec.config.epochs or 1) + 1)
            for seed in map(int, spec.dataset.sample_ids or ())
            if (seed, epoch) not in held
        ]
    if not attempts or (header.status == "success" and not samples):
        raise BadInput(printable(f"{log.path} holds no runs. Was it made with --no-log-samples?"))
    if header.status == "success" and not any(s.scores or s.error for s in samples):
        raise BadInput(printable(f"{log.path} has no scores. Add them with `inspect score`."))
    return attempts


def _once_each(attempts: list[_Attempt]) -> list[_Attempt]:
    """Of a task's attempts at one game, the latest that finished. In the order they were made."""
    invalid = {attempt.uuid for attempt in attempts if attempt.invalidated}
    attempts = [
        replace(each, run=Run(each.run.seed, each.run.epoch, "invalidated"))
        if each.uuid and each.uuid in invalid
        else each
        for each in attempts
    ]
    attempts.sort(
        key=lambda each: (not each.run.unfinished, each.run.unfinished != NOT_REACHED, _age(each))
    )
    by_task = {(each.source.task_id, each.run.seed, each.run.epoch): each for each in attempts}
    # A sample that was copied into another task's log keeps its uuid.
    by_sample = {each.uuid or key: each for key, each in by_task.items()}
    return sorted(by_sample.values(), key=lambda each: (_age(each), each.run.epoch, each.run.seed))


def _age(attempt: _Attempt) -> tuple[str, str, str]:
    return attempt.source.created, attempt.source.task_id, attempt.source.path.name


def _notes(attempts: list[_Attempt], counted: list[_Attempt]) -> list[str]:
    notes = []
    by_source: dict[_Source, list[Run]] = defaultdict(list)
    servers: dict[str, set[str | None]] = defaultdict(set)
    for attempt in counted:
        by_source[attempt.source].append(attempt.run)
    for source, runs in by_source.items():
        servers[source.entrant.name].add(source.server)
        if source.status in _STOPPED and any(run.unfinished for run in runs):
            finished = sum(not run.unfinished for run in runs)
            missed = sum(run.unfinished == NOT_REACHED for run in runs)
            notes.append(
                f"{source.path} {_STOPPED[source.status]}: {finished:,} finished, "
                f"{len(runs) - finished - missed:,} unfinished, {missed:,} never reached. "
                "Long games are the likeliest to be cut off, so scores may lean to short ones. "
                "`inspect eval-retry` plays the rest."
            )
    played = [sum(a.run.unfinished != NOT_REACHED for a in each) for each in (attempts, counted)]
    if repeats := played[0] - played[1]:
        notes.append(f"Copies and earlier attempts of retried runs, not counted: {repeats:,}.")
    notes += [
        f"{name} was served from {len(urls)} addresses, and is taken to be one model."
        for name, urls in servers.items()
        if len(urls) > 1
    ]
    return notes
