"""The whole report, from the paths that the user named."""

from collections.abc import Iterable
from pathlib import Path

from wtd_eval.core.terminal import printable
from wtd_eval.labyrinth.game.rules import DIFFICULTIES
from wtd_eval.review.report.comparisons import compare
from wtd_eval.review.report.entrants import Arena
from wtd_eval.review.report.findings import Group, Report, Standing
from wtd_eval.review.report.gather import Field, gather
from wtd_eval.review.report.references import Extent, add_references
from wtd_eval.review.report.standings import standings


def build_report(paths: Iterable[str | Path], references: Extent = "some") -> Report:
    gathered = gather(paths)
    arenas = {arena: gathered.arenas[arena] for arena in sorted(gathered.arenas, key=_order)}
    reference_notes = add_references(arenas, references)
    return Report(
        groups=[_group(arena, arenas[arena], reference_notes.get(arena)) for arena in arenas],
        logs=[printable(str(path)) for path in gathered.logs],
        skipped=gathered.skipped,
        notes=list(map(printable, gathered.notes)),
    )


def _group(arena: Arena, entrants: Field, reference_note: str | None) -> Group:
    rows = standings(arena, entrants)
    comparisons, apart = compare(arena.game, entrants, rows)
    notes = [note for row in rows.values() for note in _warnings(row)]
    played = (runs for entrant, runs in entrants.items() if not entrant.reference)
    if len({frozenset(run.seed for run in runs) for runs in played}) > 1:
        notes.append("Not all played the same seeds. Trust the paired comparisons over the order.")
    if apart:
        notes.append(f"Comparisons not made, for want of a game that both finished: {apart:,}.")
    return Group(
        game=arena.game,
        title=arena.title,
        detail=arena.detail,
        identity=dict(arena.identity),
        standings=list(rows.values()),
        comparisons=comparisons,
        notes=[*notes, reference_note] if reference_note else notes,
    )


def _order(arena: Arena) -> tuple[int, str, str]:
    ranks = {name: rank for rank, name in enumerate(DIFFICULTIES)}
    return ranks.get(arena.get("difficulty"), len(ranks)), arena.title, arena.detail


def _warnings(row: Standing) -> list[str]:
    """What a reader must know before trusting this row."""
    missing = {**row.unfinished_reasons, "never reached": row.not_reached}
    warnings = []
    if any(missing.values()):
        counts = ", ".join(f"{count:,} ({why})" for why, count in missing.items() if count)
        warnings.append(f"{row.label} has runs in no score or pair: {counts}.")
    if cut := round(row.runs * sum(row.means.get(key, 0) for key in ("cut_off", "cut_replies"))):
        warnings.append(f"{row.label} had replies cut short, which count against it: {cut:,}.")
    return warnings
