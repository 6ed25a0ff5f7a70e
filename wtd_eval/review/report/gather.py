"""From files and folders to the groups of runs that a report rests on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.panels import TOKENS
from wtd_eval.games import GAMES
from wtd_eval.review.logs import Location, Log
from wtd_eval.review.reading import read_logs
from wtd_eval.review.report.groups import GroupRuns, give_titles
from wtd_eval.review.runs import NOT_REACHED, Run, SampleId


@dataclass
class Gathered:
    groups: list[GroupRuns]
    logs: list[Location]
    skipped: list[str]
    notes: list[str]


def gather(locations: Iterable[Location]) -> Gathered:
    read = read_logs(locations, need_scores=True)
    if not read.runs:
        raise BadInput("\n".join(["There is no log to report on.", *read.skipped.values()]))
    groups: list[GroupRuns] = []
    group_of = {log: _group_for(log, groups) for log in read.logs}
    for run in read.runs:
        group_of[run.log].runs.setdefault(run.player, []).append(_with_tokens(run))
    groups = sorted((group for group in groups if group.runs), key=_place)
    for group in groups:
        if group.spec.epochs_alike:
            group.runs = {player: _numbered(runs) for player, runs in group.runs.items()}
    give_titles(groups)
    return Gathered(groups, [log.path for log in read.logs], [*read.skipped.values()], read.notes)


def _with_tokens(run: Run) -> Run:
    if run.unfinished or not run.calls.tokens:
        return run
    total, cost = run.calls.total, run.calls.cost({})
    used: dict[str, float] = dict(
        zip(TOKENS, (total.input, total.output, total.reasoning), strict=True)
    )
    figures = {**run.result.figures, **used, **({} if cost is None else {"cost": cost})}
    return replace(run, result=replace(run.result, figures=figures))


def _group_for(log: Log, groups: list[GroupRuns]) -> GroupRuns:
    for group in groups:
        if group.game is log.spec and group.identity == log.identity:
            # The group has the same setup, in whichever order its logs are read.
            group.setup = min(group.setup, log.setup, key=lambda it: (it.label, it.asked.key))
            return group
    groups.append(GroupRuns(log.spec, log.setup, log.version))
    return groups[-1]


def _place(group: GroupRuns) -> tuple[int, int, str, str, str]:
    setup = group.setup
    order = group.spec.order(setup)
    return GAMES.index(group.game), order, setup.variation, setup.label, group.detail


def _numbered(runs: list[Run]) -> list[Run]:
    """Where epochs are alike, number a game's finished runs first, so that the most are paired."""
    repeats: Counter[SampleId] = Counter()
    numbered = []
    for run in sorted(runs, key=lambda run: (bool(run.unfinished), run.unfinished == NOT_REACHED)):
        repeats[run.id] += 1
        numbered.append(replace(run, repeat=repeats[run.id]))
    return numbered
