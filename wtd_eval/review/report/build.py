"""The whole report, from the logs that the user named."""

from collections.abc import Iterable, Iterator, Mapping

from wtd_eval.core.terminal import printable
from wtd_eval.review.logs import Location
from wtd_eval.review.players import Player
from wtd_eval.review.report.ablations import ablations
from wtd_eval.review.report.comparisons import compare
from wtd_eval.review.report.findings import Group, Report, Standing
from wtd_eval.review.report.gather import Gathered, gather
from wtd_eval.review.report.groups import GroupRuns, without_partial_scores
from wtd_eval.review.report.profiles import add_profiles
from wtd_eval.review.report.ranking import give_ranks, in_rank_order
from wtd_eval.review.report.reference_rows import Extent, add_references
from wtd_eval.review.report.standings import standings
from wtd_eval.review.report.words import FLAG, counted
from wtd_eval.review.runs import NOT_REACHED, finished


def build_report(locations: Iterable[Location], references: Extent = "some") -> Report:
    return report_on(collect(locations, references))


def collect(locations: Iterable[Location], references: Extent = "some") -> Gathered:
    """Every run that the report rests on: the logs' own, and the reference players'."""
    gathered = gather(locations)
    add_references(gathered.groups, references)
    return gathered


def report_on(gathered: Gathered) -> Report:
    made = {runs: _group(runs) for runs in map(without_partial_scores, gathered.groups)}
    effects = ablations({runs: rows for runs, (_, rows) in made.items()})
    for runs, (group, rows) in made.items():
        group.ablations = effects[runs]
        group.notes = [*_warnings(runs, rows), *runs.spec.notes(runs.setup), *runs.notes]
    return Report(
        groups=[group for group, _ in made.values()],
        logs=[printable(str(path)) for path in gathered.logs],
        skipped=gathered.skipped,
        notes=list(map(printable, gathered.notes)),
    )


def _group(runs: GroupRuns) -> tuple[Group, dict[Player, Standing]]:
    rows, shared = standings(runs)
    keys = [each.key for each in runs.spec.compared]
    headlines = [key for key in keys if any(key in row.scores for row in rows.values())] or keys
    rows = in_rank_order(runs, rows, headlines)
    comparisons = compare(runs, rows)
    give_ranks(list(rows.values()), comparisons, headlines[0])
    add_profiles(runs, rows)
    group = Group(
        game=runs.game.name,
        title=runs.title,
        detail=runs.detail,
        identity=runs.identity,
        shared=shared,
        headlines=headlines,
        clusters=runs.cluster.plural if runs.cluster else None,
        standings=list(rows.values()),
        comparisons=comparisons,
        notes=[],
    )
    return group, rows


def _warnings(group: GroupRuns, rows: Mapping[Player, Standing]) -> Iterator[str]:
    """What a reader must know before trusting the leaderboard."""
    for player, row in rows.items():
        missing = {**row.unfinished_reasons, NOT_REACHED: row.not_reached}
        counts = ", ".join(f"{count:,} ({why})" for why, count in missing.items() if count)
        if row.why_unranked:
            left_out = f" Runs in no score or pair: {counts}." if counts else ""
            yield f"{row.short_name} is not ranked: {row.why_unranked}.{left_out}"
        elif counts:
            yield f"{row.short_name} has runs in no score or pair: {counts}."
        for flag, count in row.flags.items():
            yield f"{FLAG} {row.short_name} had {counted(count, 'run')} {flag}."
        for key, noun, _ in group.spec.compared:
            if lacking := sum(key not in it.result.figures for it in finished(group.runs[player])):
                runs = counted(lacking, "finished run")
                yield f"{row.short_name} has {runs} in no score for {noun}, which is unknown."
    logged = (runs for player, runs in group.runs.items() if not player.reference)
    if len({frozenset(run.id for run in runs) for runs in logged}) > 1:
        yield "Not all played the same seeds. Trust the ranks and the pairs over the order."
