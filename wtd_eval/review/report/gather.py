"""From files and folders to each player's runs, with every run counted once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from inspect_ai.log import read_eval_log_sample_summaries

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.terminal import printable
from wtd_eval.games import GAMES
from wtd_eval.review.logs import Location, Log, find_logs, open_log, reading
from wtd_eval.review.players import settings_of
from wtd_eval.review.report.groups import GroupRuns, Player, give_titles
from wtd_eval.review.report.runs import NOT_REACHED, Run, SampleId, begun, in_order, run_of

_STOPPED = {"error": "ended with an error", "cancelled": "was cancelled"}


@dataclass
class Gathered:
    groups: list[GroupRuns] = field(default_factory=list)
    logs: list[Location] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Source:
    """What is kept of a log once it has been read."""

    path: Location
    group: GroupRuns
    player: Player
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


def gather(locations: Iterable[Location]) -> Gathered:
    gathered = Gathered()
    groups: list[GroupRuns] = []
    attempts: list[_Attempt] = []
    for path in find_logs(locations):
        try:
            log = open_log(path)
            attempts += _read(log, _group_for(log, groups))
            gathered.logs.append(path)
        except BadInput as error:
            gathered.skipped.append(error.message)
    if not attempts:
        raise BadInput("\n".join(["There is no log to report on.", *gathered.skipped]))
    counted = _once_each(attempts)
    for attempt in counted:
        attempt.source.group.runs.setdefault(attempt.source.player, []).append(attempt.run)
    gathered.groups = sorted((group for group in groups if group.runs), key=_place)
    for group in gathered.groups:
        if group.spec.epochs_alike:
            group.runs = {player: _numbered(runs) for player, runs in group.runs.items()}
    give_titles(gathered.groups)
    gathered.notes = _notes(attempts, counted)
    return gathered


def _group_for(log: Log, groups: list[GroupRuns]) -> GroupRuns:
    # The version's letter marks a new parameter, which changes no run.
    new = GroupRuns(log.spec, log.setup, str(log.header.eval.task_version).partition("-")[0])
    for group in groups:
        if group.game is new.game and group.identity == new.identity:
            # The group has the same setup, in whichever order its logs are read.
            group.setup = min(group.setup, new.setup, key=lambda it: (it.label, it.asked.key))
            return group
    groups.append(new)
    return new


def _place(group: GroupRuns) -> tuple[int, int, str, str, str]:
    setup = group.setup
    return (
        GAMES.index(group.game),
        group.spec.order(setup),
        setup.variation,
        setup.label,
        group.detail,
    )


def _read(log: Log, group: GroupRuns) -> list[_Attempt]:
    header, spec = log.header, log.header.eval
    with reading(log.path):
        player = Player(spec.model, settings_of(header), *log.setup.asked)
        task_id = spec.task_id or spec.eval_id
        source = _Source(
            log.path, group, player, task_id, spec.created, header.status, spec.model_base_url
        )
        samples = read_eval_log_sample_summaries(log.location, log.format)
        invalid = set()
        if header.invalidated:  # Summaries do not say which samples are.
            invalid = {sample.uuid for sample in log.samples() if sample.invalidation}
        attempts = [
            _Attempt(source, run_of(it, log.spec, log.setup), it.uuid, it.uuid in invalid)
            for it in samples
        ]
        held = {attempt.run.game for attempt in attempts}
        attempts += [
            _Attempt(source, Run(id, id, epoch, epoch, NOT_REACHED))
            for epoch in range(1, (spec.config.epochs or 1) + 1)
            for id in spec.dataset.sample_ids or ()
            if (id, epoch) not in held
        ]
    if not attempts or (header.status == "success" and not samples):
        raise BadInput(printable(f"{log.path} holds no runs. Was it made with --no-log-samples?"))
    if header.status == "success" and not any(s.scores or s.error for s in samples):
        raise BadInput(printable(f"{log.path} has no scores. Add them with `inspect score`."))
    return attempts


def _once_each(attempts: list[_Attempt]) -> list[_Attempt]:
    """Of a task's attempts at one game, the latest that finished. In the order they were made."""
    invalid = {attempt.uuid for attempt in attempts if attempt.invalidated} - {None}
    attempts = [
        replace(each, run=each.run.left_out("invalidated")) if each.uuid in invalid else each
        for each in attempts
    ]
    attempts.sort(key=lambda each: (_completeness(each.run), _age(each)))
    by_task = {(each.source.task_id, each.run.game): each for each in attempts}
    # A sample that was copied into another task's log keeps its uuid.
    by_sample = {each.uuid or key: each for key, each in by_task.items()}
    return sorted(by_sample.values(), key=lambda it: (_age(it), it.run.epoch, in_order(it.run.id)))


def _numbered(runs: list[Run]) -> list[Run]:
    """Where epochs are alike, number a game's finished runs first, so that the most are paired."""
    repeats: Counter[SampleId] = Counter()
    numbered = []
    for run in sorted(runs, key=_completeness, reverse=True):
        repeats[run.id] += 1
        numbered.append(replace(run, repeat=repeats[run.id]))
    return numbered


def _completeness(run: Run) -> int:
    return {None: 2, NOT_REACHED: 0}.get(run.unfinished, 1)


def _age(attempt: _Attempt) -> tuple[str, str, str]:
    return attempt.source.created, attempt.source.task_id, PurePath(attempt.source.path).name


def _notes(attempts: list[_Attempt], counted: list[_Attempt]) -> list[str]:
    notes = []
    by_source: dict[_Source, list[Run]] = defaultdict(list)
    servers: dict[str, set[str | None]] = defaultdict(set)
    for attempt in counted:
        by_source[attempt.source].append(attempt.run)
    for source, runs in by_source.items():
        servers[source.player.name].add(source.server)
        if source.status in _STOPPED and any(run.unfinished for run in runs):
            finished = sum(not run.unfinished for run in runs)
            missed = sum(run.unfinished == NOT_REACHED for run in runs)
            notes.append(
                f"{source.path} {_STOPPED[source.status]}: {finished:,} finished, "
                f"{len(runs) - finished - missed:,} unfinished, {missed:,} never reached. "
                "Long games are the likeliest to be cut off, so scores may lean to short ones. "
                "`inspect eval-retry` plays the rest."
            )
    read, kept = (len(begun(it.run for it in each)) for each in (attempts, counted))
    if read > kept:
        notes.append(f"Copies and earlier attempts of retried runs, not counted: {read - kept:,}.")
    notes += [
        f"{name} was served from {len(urls)} addresses, and is taken to be one model."
        for name, urls in servers.items()
        if len(urls) > 1
    ]
    return notes
