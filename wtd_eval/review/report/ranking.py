"""The leaderboard: who is ranked, in which order, and which places each could hold."""

from collections import Counter
from collections.abc import Mapping, Sequence

from wtd_eval.review.players import Player
from wtd_eval.review.report.findings import Comparison, Rank, Standing
from wtd_eval.review.report.groups import GroupRuns
from wtd_eval.review.report.words import counted
from wtd_eval.review.runs import Run

MOST_MISSING = 0.05
"""Long games are the likeliest to go unfinished, so a row that lacks more of its runs is biased."""

TRIAL_RUNS = 30
"""A row with fewer runs than this, and a fifth as many as another, is taken for a trial."""


def in_rank_order(
    group: GroupRuns, rows: Mapping[Player, Standing], headlines: Sequence[str]
) -> dict[Player, Standing]:
    """The best first, then the rows that are not ranked, and then the reference players."""
    most = max(row.runs for row in rows.values() if not row.reference)
    played = group.clusters_in(group.every_run)

    def why_unranked(row: Standing, runs: list[Run]) -> str | None:
        if group.cluster and len(rows) > 1:
            if 0 < (row.clusters or 0) < (1 - MOST_MISSING) * len(played):
                some = f"{row.clusters} of the {len(played)} {group.cluster.plural}"
                return f"it finished runs of only {some}"
            # A story that no player finished favours none.
            runs = [run for run in runs if group.cluster_of(run) in (None, *played)]
        if len(runs) - row.runs > MOST_MISSING * len(runs):
            return f"only {row.runs:,} of its {len(runs):,} runs finished"
        if row.runs < TRIAL_RUNS and 5 * row.runs <= most:
            return f"it has only {counted(row.runs, 'run')}, where another player has {most:,}"
        if headlines[0] in row.scores:
            return None
        if tag := group.summed.get(headlines[0]):
            return f"it did not finish a run on every {tag}"
        return f"no run gave it a figure for {headlines[0]}"

    for player, row in rows.items():
        row.why_unranked = None if row.reference else why_unranked(row, group.runs[player])

    def place(player: Player) -> tuple[bool, bool, list[float], str]:
        row = rows[player]
        scores = [-row.scores[key].value if key in row.scores else 1 for key in headlines]
        return row.reference, bool(row.why_unranked), scores, row.label

    return {player: rows[player] for player in sorted(rows, key=place)}


def give_ranks(rows: Sequence[Standing], comparisons: Sequence[Comparison], score: str) -> None:
    """A player is below all that are shown to beat it, and above all that it is shown to beat."""
    ranked = {row.label: row for row in rows if not row.reference and not row.why_unranked}
    beats: Counter[str] = Counter()
    beaten: Counter[str] = Counter()
    for each in comparisons:
        test = each.scores.get(score)
        if test and test.shown and each.a in ranked and each.b in ranked:
            ahead, behind = (each.a, each.b) if test.difference.value > 0 else (each.b, each.a)
            beats[ahead] += 1
            beaten[behind] += 1
    for label, row in ranked.items():
        row.rank = Rank(best=1 + beaten[label], worst=len(ranked) - beats[label])
