"""From files and folders to the groups of runs that a report rests on."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from wtd_eval.core.estimating import Price
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.panels import TOKENS
from wtd_eval.games import GAMES
from wtd_eval.review.reading import Reading
from wtd_eval.review.report.groups import GroupRuns
from wtd_eval.review.report.names import give_titles
from wtd_eval.review.runs import NOT_REACHED, Run, SampleId


def gather(read: Reading) -> list[GroupRuns]:
    if not read.runs:
        raise BadInput("\n".join(["There is no log to report on.", *read.skipped.values()]))
    tables: dict[Hashable, list[Run]] = {}
    for run in read.runs:
        tables.setdefault(run.log.table, []).append(run)
    groups = sorted(map(_group_of, tables.values()), key=_place)
    give_titles(groups)
    return groups


def add_tokens(groups: list[GroupRuns], prices: Mapping[str, Price]) -> None:
    """Put each run's tokens and cost among its figures."""
    prices = {_model_named(name, groups): price for name, price in prices.items()}
    for group in groups:
        for player, runs in group.runs.items():
            group.runs[player] = [_with_tokens(run, prices) for run in runs]


def _model_named(name: str, groups: list[GroupRuns]) -> str:
    """By its whole name, by the end of it after a slash, or by the label of a row."""
    players = {player for group in groups for player in group.runs}
    called = {model for group in groups for run in group.every_run for model in run.calls.tokens}
    models = called | {player.model for player in players}
    meant = {it for it in models if it.endswith(f"/{name}")}
    meant |= {it.model for it in players if name in (it.label, it.label.partition(" (")[0])}
    if name in models:
        return name
    if len(meant) == 1:
        return meant.pop()
    why = "which may be any of" if meant else "but these logs have only"
    raise BadInput(f"--price names {name}, {why} {', '.join(sorted(meant or models))}.")


def _with_tokens(run: Run, prices: Mapping[str, Price]) -> Run:
    if run.unfinished or not run.calls.tokens:
        return run
    total, cost = run.calls.total, run.calls.cost(prices)
    used = dict(zip(TOKENS, (total.input, total.output, total.reasoning), strict=True))
    return run.with_figures(
        {**run.result.figures, **used} | ({} if cost is None else {"cost": cost})
    )


def _group_of(runs: list[Run]) -> GroupRuns:
    # The group has the same setup, in whichever order its logs were made.
    logs = dict.fromkeys(run.log for run in runs)
    log = min(logs, key=lambda log: (log.setup.label, log.setup.asked.key))
    group = GroupRuns(log.spec, log.setup, log.identity)
    for run in _under_one_name(group, runs):
        group.runs.setdefault(run.player, []).append(run)
    if group.spec.epochs_alike:
        group.runs = {player: _numbered(runs) for player, runs in group.runs.items()}
    return group


def _under_one_name(group: GroupRuns, runs: Iterable[Run]) -> Iterator[Run]:
    """A story has one name, and each of its seeds one id, whatever its file was called."""
    cluster = group.spec.cluster
    names = {key: name for name, key in group.members.items()}
    ids: dict[Hashable, SampleId] = {}
    for run in runs:
        if cluster and (key := cluster.members(run.log.setup).get(group.cluster_of(run) or "")):
            id = ids.setdefault((key, run.seed), run.id)
            run = replace(run, id=id, tags={**run.tags, cluster.tag: names[key]})
        yield run


def _place(group: GroupRuns) -> tuple[int, int, str, str, str]:
    setup = group.setup
    order = group.spec.order(setup)
    return GAMES.index(group.game), order, setup.variation, setup.label, group.detail


def _numbered(runs: list[Run]) -> list[Run]:
    """Where epochs are alike, a game's latest finished runs come first, so that they are paired."""
    runs = sorted(runs, key=lambda run: run.log.age, reverse=True)
    repeats: Counter[SampleId] = Counter()
    numbered = []
    for run in sorted(runs, key=lambda run: (bool(run.unfinished), run.unfinished == NOT_REACHED)):
        repeats[run.id] += 1
        numbered.append(replace(run, repeat=repeats[run.id]))
    return numbered
