"""The leaderboard: who is ranked, in which order, and which places each could hold."""

from collections import Counter
from collections.abc import Sequence

from wtd_eval.review.report.contents import Group, Rank
from wtd_eval.review.report.groups import GroupRuns
from wtd_eval.review.report.standings import Row
from wtd_eval.review.report.words import counted

MOST_MISSING = 0.05
"""Long games are the likeliest to go unfinished, so a row that lacks more of its runs is biased."""

TRIAL_RUNS = 30
"""A row with fewer runs than this, and a fifth as many as another, is taken for a trial."""


def in_rank_order(group: GroupRuns, rows: Sequence[Row]) -> list[Row]:
    """The best first, then the rows that are not ranked, and then the reference players."""
    logged = [row for row in rows if not row.player.reference]
    most_runs = max(row.standing.runs for row in logged)
    for row in logged:
        row.standing.why_unranked = _why_unranked(group, row, most_runs)

    def place(row: Row) -> tuple[bool, bool, list[float], str]:
        it = row.standing
        scores = [-it.scores[key].value if key in it.scores else 1 for key in group.headlines]
        return it.reference, bool(it.why_unranked), scores, it.label

    return sorted(rows, key=place)


def _why_unranked(group: GroupRuns, row: Row, most_runs: int) -> str | None:
    standing, due, score = row.standing, row.runs, group.headlines[0]
    if group.cluster and len(group.runs) > 1:
        if 0 < (standing.clusters or 0) < (1 - MOST_MISSING) * len(group.played):
            some = f"{standing.clusters} of the {len(group.played)} {group.cluster.plural}"
            return f"it finished runs of only {some}"
        # A story that no player finished favours none.
        due = [run for run in due if group.cluster_of(run) in (None, *group.played)]
    if len(due) - standing.runs > MOST_MISSING * len(due):
        return f"only {standing.runs:,} of its {len(due):,} runs finished"
    if standing.runs < TRIAL_RUNS and 5 * standing.runs <= most_runs:
        return (
            f"it has only {counted(standing.runs, 'run')}, where another player has {most_runs:,}"
        )
    if score in standing.scores:
        return None
    if tag := group.summed.get(score):
        return f"it did not finish a run on every {tag}"
    return f"no run gave it a figure for {score}"


def give_ranks(group: Group) -> None:
    """A player is below all that are shown to beat it, and above all that it is shown to beat."""
    ranked = {it.label: it for it in group.standings if not it.reference and not it.why_unranked}
    beats: Counter[str] = Counter()
    beaten: Counter[str] = Counter()
    for each in group.comparisons:
        test = each.scores.get(group.headlines[0])
        if test and test.shown and each.a in ranked and each.b in ranked:
            ahead, behind = (each.a, each.b) if test.difference.value > 0 else (each.b, each.a)
            beats[ahead] += 1
            beaten[behind] += 1
    for label, row in ranked.items():
        row.rank = Rank(best=1 + beaten[label], worst=len(ranked) - beats[label])
