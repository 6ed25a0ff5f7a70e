"""The report's tables as plain text, ready for the terminal, the page, Markdown or LaTeX."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wtd_eval.core.panels import Achievements, Breakdown, Means, Panel, Rates, Tabled
from wtd_eval.core.skill_profile import Tally
from wtd_eval.review.report import words
from wtd_eval.review.report.findings import Achievement, Comparison, Group, Part, Standing
from wtd_eval.review.report.runs import in_order

_MOST_PARTS_ACROSS = 6
"""With more stories or skills than this, they go down the table, unless the players are more."""


class Cell(NamedTuple):
    text: str
    aside: str = ""
    """What is shown smaller, or in brackets."""
    mark: str = ""
    player: Standing | None = None
    """The player that it names."""
    shade: float = 0


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    headings: list[Cell]
    rows: list[list[Cell]]
    names: int = 1
    """How many of the first columns hold words and not figures."""
    notes: Sequence[str] = ()
    main: bool = True
    """Whether it is among those that answer first. The page alone has the others."""


def main_tables(group: Group, with_pairs: bool) -> Iterator[Table]:
    yield leaderboard(group)
    if group.ablations:
        yield _effects(group)
    for panel in group.spec.panels:
        if (table := panel_table(group, panel)) and table.main:
            yield table
    if with_pairs and group.comparisons:
        yield _pairs(group)


def leaderboard_caption(group: Group) -> str:
    over = f"means over {group.clusters}" if group.clusters else "over finished runs"
    caption = f"Scores are {over}, with 95% intervals."
    if sum(bool(row.rank) for row in group.standings) > 1:
        caption += (
            f" The column “{group.compared[0].noun}” ranks the players. A range such as 1–3 gives "
            "the places that the paired tests leave open."
        )
    return caption


def leaderboard(group: Group) -> Table:
    costs = any("cost" in row.means for row in group.standings)

    def cells(row: Standing) -> Iterator[Cell]:
        yield Cell(words.rank(row))
        yield Cell(row.short_name, player=row)
        for place, headline in enumerate(group.compared):
            mark = words.FLAG if row.flags and not place else ""
            score = row.scores.get(headline.key)
            yield Cell(words.percent(score.value), words.bounds(score), mark) if score else _NONE
        yield Cell(f"{row.runs:,}")
        yield Cell(f"{row.unfinished + row.not_reached:,}")
        if costs:
            yield Cell(words.mean(row, "cost"))

    nouns = [each.noun for each in group.compared]
    headings = ["rank", "player", *nouns, "runs", "unfinished", *["cost a run"] * costs]
    rows = [list(cells(row)) for row in group.standings]
    caption = leaderboard_caption(group)
    return Table("Leaderboard", caption, list(map(Cell, headings)), rows, 2, group.notes)


def panel_table(group: Group, panel: Panel) -> Table | None:
    """None if the panel is not a table, or has nothing to show."""
    rows = [row for row in group.standings if row.runs]
    match panel:
        case Means():
            models = [row for row in rows if not row.reference]
            return _by_player(panel, models, panel.figures, lambda r, k: Cell(words.mean(r, k)))
        case Rates():
            return _by_player(panel, rows, panel.tallies, lambda r, k: _rate(r.blunders.get(k)))
        case Achievements():
            earned = {row.label: {it.name: it for it in row.achievements} for row in rows}
            names = {name: name for each in earned.values() for name in each}
            return _by_player(panel, rows, names, lambda r, k: _earned(earned[r.label].get(k)))
        case Breakdown():
            return _breakdown(panel, rows)
    return None


_NONE = Cell(words.NOTHING)


def _by_player(
    panel: Tabled,
    players: list[Standing],
    columns: Mapping[str, str],
    cell: Callable[[Standing, str], Cell],
) -> Table | None:
    """A row for each player, and each of these columns in which any has a figure."""
    keys = [key for key in columns if any(cell(row, key) != _NONE for row in players)]
    headings = [Cell("player"), *(Cell(columns[key]) for key in keys)]
    rows = [[_name(row), *(cell(row, key) for key in keys)] for row in players]
    return (
        Table(panel.title, panel.caption, headings, rows, main=panel.in_terminal) if keys else None
    )


def _breakdown(panel: Breakdown, players: list[Standing]) -> Table | None:
    by = ", ".join(panel.by)
    parts = sorted({name for row in players for name in row.breakdowns[by]}, key=in_order)
    columns = {part: _part_name(panel, part) for part in parts}
    table = _by_player(panel, players, columns, lambda row, key: _part(row.breakdowns[by].get(key)))
    if not table or len(parts) == 1:
        return None
    if len(parts) <= max(_MOST_PARTS_ACROSS, len(players)):
        return table
    headings, *rows = map(list, zip([Cell(by), *table.headings[1:]], *table.rows, strict=True))
    return replace(table, headings=headings, rows=rows)


def _part_name(panel: Breakdown, part: str) -> str:
    """A bare number says what it is, as in "map, level 2"."""
    tagged = zip(panel.by, part.split(", ", len(panel.by) - 1), strict=True)
    return ", ".join(f"{tag} {value}" if value.isdigit() else value for tag, value in tagged)


def _effects(group: Group) -> Table:
    rows = [
        [Cell(ablation.variation), _name(group.row(each.b)), *_gaps(group, each)]
        for ablation in group.ablations
        for each in ablation.comparisons
    ]
    caption = f"The changed game minus the base game, on the same seeds. {_GAPS}"
    notes = [
        f"{ablation.title}, {group.row(each.b).short_name}: {each.sentence}"
        for ablation in group.ablations
        for each in ablation.comparisons
        if (each.too_few_runs or each.left_out) and not group.row(each.b).reference
    ]
    headings = _gap_headings(group, "change", "player")
    return Table("Effects of changes", caption, headings, rows, 2, notes)


def _pairs(group: Group) -> Table:
    rows = [
        [_name(group.row(each.a)), _name(group.row(each.b)), *_gaps(group, each)]
        for each in group.comparisons
    ]
    caption = f"The first player minus the second, on the games that both finished. {_GAPS}"
    return Table("Paired comparisons", caption, _gap_headings(group, "first", "second"), rows, 2)


_GAPS = "Gaps are in points, with 95% intervals. A star marks an adjusted p of 0.05 or less."


def _gap_headings(group: Group, *names: str) -> list[Cell]:
    return list(map(Cell, [*names, *(each.noun for each in group.compared), "pairs", "left out"]))


def _gaps(group: Group, comparison: Comparison) -> Iterator[Cell]:
    for key in group.headlines:
        if test := comparison.scores.get(key):
            yield Cell(
                words.points(test.difference.value), words.gap_bounds(test), "*" * test.shown
            )
        else:
            yield _NONE
    yield Cell(f"{comparison.pairs:,}")
    yield Cell(f"{comparison.left_out:,}")


def _name(row: Standing) -> Cell:
    return Cell(words.name(row), player=row)


def _rate(tally: Tally | None) -> Cell:
    if not tally or not tally.chances:
        return _NONE
    share = words.rough_percent(tally.count / tally.chances)
    return Cell(share, f"{tally.count:,} of {tally.chances:,}")


def _earned(earned: Achievement | None) -> Cell:
    if not earned:
        return _NONE
    turn = "" if earned.median_turn is None else f"turn {earned.median_turn:g}"
    return Cell(words.rough_percent(earned.share), turn, shade=earned.share)


def _part(part: Part | None) -> Cell:
    if not part:
        return _NONE
    score = part.score
    bounds = f"{score.lower * 100:.0f}–{score.upper * 100:.0f}"
    return Cell(words.rough_percent(score.value), bounds, shade=score.value)
