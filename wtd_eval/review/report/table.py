"""The report in a terminal."""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from wtd_eval.core.terminal import printable
from wtd_eval.review.report import words
from wtd_eval.review.report.comparisons import COMPARED, NOUNS
from wtd_eval.review.report.findings import Comparison, Group, Report, Standing

MOST_COMPARISONS = 15
"""Of each kind in a group."""
_PIPE_WIDTH = 200
_WIDE = 100
"""A narrower screen leaves out retreats and losses."""
_KEY = "Brackets hold 95% intervals. Gaps are in points, and judged by the adjusted p."


def print_report(report: Report) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    for group in report.groups:
        console.print(Text.assemble(_text(group.title, "bold"), _text(f"  {group.detail}", "dim")))
        console.print(_standings(group, wide=console.width >= _WIDE))
        if group.game == "adventure":
            console.print("", _failures(group))
        for note in group.notes:
            console.print(_text(note, "yellow"), soft_wrap=True)
        for kind, heading in words.KINDS[group.game].items():
            if not (found := [each for each in group.comparisons if each.kind == kind]):
                continue
            console.print(f"\n{heading}", style="bold")
            if kind == "reference":
                console.print(_against_references(group, found))
            else:
                _print_comparisons(console, found)
        console.print()
    console.print(_KEY, style="dim", soft_wrap=True)
    if any(row.not_reached for group in report.groups for row in group.standings):
        console.print("Under unfinished, + counts runs that were never reached.", style="dim")


def print_notes(report: Report, with_groups: bool) -> None:
    """On standard error, so that they are seen wherever the figures go."""
    console = Console(stderr=True, highlight=False)
    notes = [note for group in report.groups if with_groups for note in group.notes]
    for line in (*notes, *report.notes, *(f"Skipped: {why}" for why in report.skipped)):
        console.print(_text(line, "yellow"), soft_wrap=True)


def _standings(group: Group, wide: bool) -> Table:
    scores = COMPARED[group.game]
    others = ("retreat", "loss") if wide and group.game == "labyrinth" else ()
    table = _table("runs", "unfinished", NOUNS[scores[0]], *others, NOUNS[scores[1]])
    for row in group.standings:
        table.add_row(
            _text(row.label),
            f"{row.runs:,}",
            words.missing(row),
            _score(row, scores[0]),
            *(_score(row, name).partition(" ")[0] for name in others),
            _score(row, scores[1]),
            style="dim" if row.reference else None,
        )
    return table


def _failures(group: Group) -> Table:
    table = _table(*words.FAILURES.values(), first="mean a run")
    for row in group.standings:
        table.add_row(_text(row.label), *(words.mean(row, key) for key in words.FAILURES))
    return table


def _table(*headings: str, first: str = "player") -> Table:
    # On a narrow screen a cell folds. It is never cut short.
    figures = (Column(heading, justify="right", overflow="fold") for heading in headings)
    return Table(Column(first, overflow="fold"), *figures, box=None, pad_edge=False)


def _score(row: Standing, name: str) -> str:
    score = row.scores.get(name)
    return f"{words.percent(score.value)} ({words.bounds(score)})" if score else words.NOTHING


def _print_comparisons(console: Console, comparisons: list[Comparison]) -> None:
    for comparison in comparisons[:MOST_COMPARISONS]:
        lines = [
            _text(f"{comparison.a} against {comparison.b}: {words.pairs(comparison)}"),
            _text(f"  {comparison.sentence}", "bold"),
            *(
                _text(f"  {NOUNS[name]:<9} {words.gap(test)}, {words.p_values(test)}", "dim")
                for name, test in comparison.scores.items()
            ),
        ]
        console.print(*lines, sep="\n", soft_wrap=True)
    if (more := len(comparisons) - MOST_COMPARISONS) > 0:
        console.print(f"And {more:,} more: see them with -o FILE or --json.")


def _against_references(group: Group, comparisons: list[Comparison]) -> Table:
    cells: dict[str, dict[str, str]] = {}
    for comparison in comparisons:
        win = comparison.scores["win"]
        cells.setdefault(comparison.a, {})[comparison.b] = "*" * win.shown + words.gap(win)
    references = {row.label: row.model for row in group.standings if row.reference}
    table = _table(*references.values(), first="gap in wins (* shown)")
    for label, gaps in cells.items():
        table.add_row(_text(label), *(gaps.get(each, words.NOTHING) for each in references))
    return table


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text).replace("\n", " "), style)
