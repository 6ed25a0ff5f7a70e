"""The report in a terminal."""

from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from wtd_eval.core.terminal import printable
from wtd_eval.review.report import words
from wtd_eval.review.report.contents import Comparison, Group, Report
from wtd_eval.review.report.tables import Cell, Table, main_tables

_PIPE_WIDTH = 200
_ROOM_FOR_ASIDES = 16
"""A table of one name and many figures drops their intervals if a column would be narrower."""


def print_report(report: Report, with_pairs: bool = False) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    for group in report.groups:
        console.print(_text(group.title, "bold"), _text(f" {group.subtitle}", "dim"))
        leaderboard, *others = main_tables(group, with_pairs=False)
        _print_table(console, leaderboard)
        if sentences := [row.skills_sentence for row in group.standings if row.skills_sentence]:
            _print(console, "bold", "", "Skills")
            _print(console, "", *sentences)
        for table in others:
            _print(console, "bold", "", table.title)
            _print_table(console, table)
        _print_comparisons(console, group, with_pairs)
        console.print()


def print_notes(report: Report, with_groups: bool) -> None:
    """On standard error, so that they are seen wherever the figures go."""
    console = Console(stderr=True, highlight=False)
    notes = [f"{it.title}: {note}" for it in report.groups if with_groups for note in it.notes]
    _print(console, "yellow", *notes, *report.notes, *(f"Skipped: {it}" for it in report.skipped))


def _print_table(console: Console, table: Table) -> None:
    asides = table.names > 1 or console.width / (len(table.headings) + 1) >= _ROOM_FOR_ASIDES

    def shown(cell: Cell) -> Text:
        return _text(str(cell if asides else cell._replace(aside="")))

    # On a narrow screen a cell folds. It is never cut short.
    columns = (
        Column(shown(heading), justify="left" if place < table.names else "right", overflow="fold")
        for place, heading in enumerate(table.headings)
    )
    drawn = RichTable(*columns, box=None, pad_edge=False)
    for row in table.rows:
        reference = any(cell.player and cell.player.reference for cell in row)
        drawn.add_row(*map(shown, row), style="dim" if reference else None)
    console.print(drawn)
    _print(console, "dim", table.caption)
    _print(console, "", *table.sentences)
    _print(console, "yellow", *table.notes)


def _print_comparisons(console: Console, group: Group, with_pairs: bool) -> None:
    kinds = words.kinds_shown(group.comparisons)
    shown = [each for each in group.comparisons if with_pairs or each.kind in kinds]
    for kind, heading in words.KINDS.items():
        if found := [each for each in shown if each.kind == kind]:
            _print(console, "bold", "", heading)
        for each in found:
            _print_comparison(console, group, words.sides(group, each), each)
    for ablation in group.ablations if with_pairs else ():
        _print(console, "bold", "", f"{ablation.title} against the base game")
        for each in ablation.comparisons:
            _print_comparison(console, group, group.row(each.b).short_name, each)
    if more := len(group.comparisons) - len(shown):
        count = words.counted(more, f"{'more ' * bool(shown)}paired comparison")
        _print(console, "dim", "", f"--pairs shows {count}.")


def _print_comparison(console: Console, group: Group, sides: str, comparison: Comparison) -> None:
    _print(console, "", f"{sides}: {words.pairs(comparison)}")
    _print(console, "bold", f"  {comparison.sentence}")
    for scale in words.scales(group):
        if test := comparison.scores.get(scale.key):
            gap = f"{scale.gap(test.difference.value)} ({scale.gap_bounds(test.difference)})"
            _print(console, "dim", f"  {scale.noun:<9} {gap} {scale.unit}, {words.p_values(test)}")


def _print(console: Console, style: str, *lines: str) -> None:
    for line in lines:
        console.print(_text(line, style), soft_wrap=True)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text).replace("\n", " "), style)
