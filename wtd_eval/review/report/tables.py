"""The report's tables as plain text, ready for the terminal, the page, Markdown or LaTeX."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wtd_eval.core.intervals import Interval
from wtd_eval.core.panels import Achievements, Breakdown, Means, Panel, Profile, Rates, Tabled
from wtd_eval.core.skill_profile import SkillRate, Tally
from wtd_eval.review.report import words
from wtd_eval.review.report.findings import Achievement, Comparison, Group, Standing
from wtd_eval.review.runs import in_order

_MOST_PARTS_ACROSS = 6
"""With more stories or skills than this, they go down the table, unless the players are more."""
_GAPS = "Gaps are in points, with 95% intervals. A star marks an adjusted p of 0.05 or less."


class Cell(NamedTuple):
    text: str
    aside: str = ""
    """What is shown smaller, or in brackets."""
    mark: str = ""
    player: Standing | None = None
    """The player that it names."""
    interval: Interval | None = None
    """What is drawn for it, where the form allows."""
    shade: float = 0

    def __str__(self) -> str:
        return f"{self.text}{self.mark}" + (f" ({self.aside})" if self.aside else "")


_NONE = Cell(words.NOTHING)


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    headings: list[Cell]
    rows: list[list[Cell]]
    names: int = 1
    """How many of the first columns hold words and not figures."""
    notes: Sequence[str] = ()
    """Warnings."""
    sentences: Sequence[str] = ()
    """What the figures come to."""
    main: bool = True
    """Whether it is among those that answer first. The page alone has the others."""
    of_gaps: bool = False
    """Whether its intervals are of differences, and not of scores."""


def main_tables(group: Group, with_pairs: bool) -> Iterator[Table]:
    yield leaderboard(group)
    if group.ablations:
        yield effects(group)
    yield from (table for table in panel_tables(group) if table.main)
    if with_pairs and group.comparisons:
        yield _pairs(group)


def leaderboard(group: Group) -> Table:
    costs = any("cost" in row.means for row in group.standings)

    def cells(row: Standing) -> Iterator[Cell]:
        yield Cell(words.rank(row))
        yield Cell(row.short_name, player=row)
        for place, (key, _, _) in enumerate(group.compared):
            mark, it = words.FLAG * bool(row.flags and not place), row.scores.get(key)
            yield (
                Cell(words.percent(it.value), words.bounds(it), mark, interval=it) if it else _NONE
            )
        repeated = row.seeds < row.runs and not group.clusters
        yield Cell(f"{row.runs:,}", words.counted(row.seeds, "seed") * repeated)
        yield Cell(f"{row.unfinished + row.not_reached:,}")
        if costs:
            yield Cell(words.mean(row, "cost"))

    nouns = [each.noun for each in group.compared]
    over = f"means over {group.clusters}" if group.clusters else "over finished runs"
    caption = f"Scores are {over}, with 95% intervals."
    if sum(bool(row.rank) for row in group.standings) > 1:
        caption += (
            f" The column “{nouns[0]}” ranks the players. A range such as 1–3 gives the places "
            "that the paired tests leave open."
        )
    headings = ["rank", "player", *nouns, "runs", "unfinished", *["cost a run"] * costs]
    rows = [list(cells(row)) for row in group.standings]
    return Table("Leaderboard", caption, list(map(Cell, headings)), rows, 2, group.notes)


def effects(group: Group) -> Table:
    found = [(it, group.row(each.b), each) for it in group.ablations for each in it.comparisons]
    rows = [(Cell(ablation.variation), _name(row), each) for ablation, row, each in found]
    notes = [
        f"{ablation.title}, {row.short_name} ({words.pairs(each)}): {each.sentence}"
        for ablation, row, each in found
        if not row.reference and (each.too_few_runs or each.left_out or each.pairs < row.runs)
    ]
    caption = "The changed game minus the base game, on the same seeds."
    table = _gaps(group, Panel("Effects of changes", caption), ("change", "player"), rows)
    return replace(table, notes=notes)


def _pairs(group: Group) -> Table:
    rows = [(_name(group.row(it.a)), _name(group.row(it.b)), it) for it in group.comparisons]
    caption = "The first player minus the second, on the games that both finished."
    return _gaps(group, Panel("Paired comparisons", caption), ("first", "second"), rows)


def _gaps(
    group: Group, panel: Panel, sides: tuple[str, str], found: list[tuple[Cell, Cell, Comparison]]
) -> Table:
    def cells(comparison: Comparison) -> Iterator[Cell]:
        for key in group.headlines:
            if test := comparison.scores.get(key):
                gap, bounds = test.difference, words.gap_bounds(test)
                yield Cell(words.points(gap.value), bounds, "*" * test.shown, interval=gap)
            else:
                yield _NONE
        yield from (Cell(f"{comparison.pairs:,}"), Cell(f"{comparison.left_out:,}"))

    headings = map(Cell, [*sides, *(each.noun for each in group.compared), "pairs", "left out"])
    rows = [[first, second, *cells(comparison)] for first, second, comparison in found]
    return Table(panel.title, f"{panel.caption} {_GAPS}", list(headings), rows, 2, of_gaps=True)


def panel_tables(group: Group) -> Iterator[Table]:
    """The tables that the game asks for, if they have anything to show."""
    return filter(None, (_panel_table(group, panel) for panel in group.spec.panels))


def _panel_table(group: Group, panel: Panel) -> Table | None:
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
            table = _by_player(panel, rows, names, lambda r, k: _earned(earned[r.label].get(k)))
            return table and _upright(table, "achievement")
        case Breakdown():
            return _breakdown(group, panel, rows)
    return None


def skills(group: Group) -> Table | None:
    """The skill profile in figures, for the forms that have no plots."""
    if not (profile := next((it for it in group.spec.panels if isinstance(it, Profile)), None)):
        return None
    meanings = (f"{it.name.capitalize()}: this share {it.meaning}." for it in profile.skills)
    panel = Tabled("Skills", " ".join(["Each rate has its 95% interval.", *meanings]))
    rows, names = (
        [it for it in group.standings if it.skills],
        {it.key: it.name for it in profile.skills},
    )
    table = _by_player(panel, rows, names, lambda row, key: _share(row.skills.get(key)))
    return table and replace(
        table, sentences=[it.skills_sentence for it in rows if it.skills_sentence]
    )


def _by_player(
    panel: Tabled,
    players: list[Standing],
    columns: Mapping[str, str],
    cell: Callable[[Standing, str], Cell],
) -> Table | None:
    """A row for each player, and each of these columns in which any has a figure."""
    if not (keys := [key for key in columns if any(cell(row, key) != _NONE for row in players)]):
        return None
    headings = [Cell("player"), *(Cell(columns[key]) for key in keys)]
    rows = [[_name(row), *(cell(row, key) for key in keys)] for row in players]
    return Table(panel.title, panel.caption, headings, rows, main=panel.in_terminal)


def _upright(table: Table, corner: str) -> Table:
    """Turned, if that makes a wide table narrower."""
    if len(table.headings) - 1 <= max(_MOST_PARTS_ACROSS, len(table.rows)):
        return table
    headings, *rows = map(list, zip([Cell(corner), *table.headings[1:]], *table.rows, strict=True))
    return replace(table, headings=headings, rows=rows)


def parts_of(group: Group, panel: Breakdown) -> list[str]:
    by = ", ".join(panel.by)
    return sorted({name for row in group.standings for name in row.breakdowns[by]}, key=in_order)


def _breakdown(group: Group, panel: Breakdown, players: list[Standing]) -> Table | None:
    by = ", ".join(panel.by)
    names = {part: _part_name(panel, part) for part in parts_of(group, panel)}
    scores = {row.label: {k: it.score for k, it in row.breakdowns[by].items()} for row in players}
    table = _by_player(panel, players, names, lambda row, key: _share(scores[row.label].get(key)))
    if not table or len(names) == 1:
        return None
    models = [row for row in players if panel.names_weakest and not row.reference]
    weakest = (
        _weakest(row, {names[k]: it for k, it in scores[row.label].items()}) for row in models
    )
    table = replace(table, sentences=list(filter(None, weakest)))
    return table if panel.plotted else _upright(table, by)


def _part_name(panel: Breakdown, part: str) -> str:
    """A bare number says what it is, as in "map, level 2"."""
    tagged = zip(panel.by, part.split(", ", len(panel.by) - 1), strict=True)
    return ", ".join(f"{tag} {value}" if value.isdigit() else value for tag, value in tagged)


def _weakest(row: Standing, scores: Mapping[str, Interval]) -> str | None:
    """None if it scores the same in every part."""
    least = min((it.value for it in scores.values()), default=0)
    lowest = {name: it for name, it in scores.items() if it.value == least}
    if not (others := [name for name in scores if name not in lowest]):
        return None
    top = max(it.upper for it in lowest.values())
    close = [name for name in others if scores[name].lower <= top]
    doubt = f", though the interval overlaps with {words.listed(close)}" if close else ""
    parts = words.listed(list(lowest))
    return f"{row.short_name} is weakest in {parts}, at {words.rough_percent(least)}{doubt}."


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


def _share(score: Interval | SkillRate | None) -> Cell:
    if not score:
        return _NONE
    bounds = f"{score.lower * 100:.0f}–{score.upper * 100:.0f}"
    return Cell(words.rough_percent(score.value), bounds, shade=score.value)
