"""Each player's letter and colour, which are the same all through a report."""

from collections import defaultdict
from itertools import count, cycle, product
from string import ascii_uppercase
from typing import NamedTuple

from wtd_eval.core.terminal import printable
from wtd_eval.review.page import THEME
from wtd_eval.review.report import words
from wtd_eval.review.report.contents import Report, Standing

# White letters can be read on each, and neighbours differ most.
_COLOURS = (
    *("#a35a00", "#2166ac", "#b0266a", "#2b7a47", "#6b46b0", "#0c7078", "#b5341f"),
    *("#66690f", "#3b3f9e", "#8a2b8f", "#7a4a2a", "#1178a0", "#c0294b", "#3f7d12"),
    *("#4d5b7c", "#8a6d00", "#005f4b", "#7b1f2e", "#5b5bd6", "#965a78"),
)
_DASHES = ("-", "--", ":", "-.")


class Badge(NamedTuple):
    """How one row is drawn."""

    row: Standing
    letter: str
    colour: str
    dashes: str
    """The style of its line, as Matplotlib writes it."""

    @property
    def name(self) -> str:
        return printable(words.name(self.row))


def badges(report: Report) -> list[dict[str, Badge]]:
    """For each group, by label. Models get A, B, C, and a reference player its small initial.

    Where one table has a model asked in several ways, they are A, A2, A3, in one colour.
    """
    letters = ("".join(it) for size in count(1) for it in product(ascii_uppercase, repeat=size))
    tables = [{row.label for row in group.standings} for group in report.groups]
    found = {}
    for labels, letter, colour in zip(_labels_by_model(report), letters, cycle(_COLOURS)):
        ways: dict[str, int] = {}
        for label in sorted(labels):
            taken = {ways.get(other) for table in tables if label in table for other in table}
            ways[label] = way = next(way for way in count() if way not in taken)
            found[label] = (f"{letter}{way + 1 if way else ''}", colour, _DASHES[way % 4])
    references = {row.label: row.model for row in _rows(report) if row.reference}
    for (label, model), dashes in zip(references.items(), cycle(_DASHES[1:])):
        found[label] = (model.removeprefix("wtd/")[0], THEME["muted"], dashes)
    return [
        {it.label: Badge(it, *found[it.label]) for it in group.standings} for group in report.groups
    ]


def _labels_by_model(report: Report) -> list[set[str]]:
    """Settings may differ from game to game. They part a model only if one table compares them."""
    compared = {
        row.model
        for group in report.groups
        for row, other in product(group.standings, repeat=2)
        if row.model == other.model and row.name != other.name
    }
    labels = defaultdict(set)
    for row in _rows(report):
        if not row.reference:
            labels[row.name if row.model in compared else row.model].add(row.label)
    return list(labels.values())


def _rows(report: Report) -> list[Standing]:
    return [row for group in report.groups for row in group.standings]
