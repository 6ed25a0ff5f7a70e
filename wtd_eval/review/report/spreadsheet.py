"""The standings as CSV: one row for each entrant in each group."""

import csv
from dataclasses import asdict
from io import StringIO
from typing import get_args

from wtd_eval.adventure import record
from wtd_eval.core.terminal import printable
from wtd_eval.labyrinth.game.terms import Ending
from wtd_eval.review.report.findings import Group, Report, Standing

_ENDINGS = {"labyrinth": tuple(Ending), "adventure": get_args(record.Ending)}
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_csv(report: Report) -> str:
    rows = [_row(group, row) for group in report.groups for row in group.standings]
    text = StringIO()
    columns = list(dict.fromkeys(column for row in rows for column in row))
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _row(group: Group, row: Standing) -> dict[str, object]:
    plain = {"model", "condition", "reference", "runs", "seeds", "unfinished", "not_reached"}
    return {
        "game": group.game,
        "group": group.title,
        "name": row.name,
        **row.model_dump(include=plain),
        **{
            name if part == "value" else f"{name}_{part}": figure
            for name, score in row.scores.items()
            for part, figure in asdict(score).items()
        },
        **{f"ending_{ending}": row.endings.get(ending, 0) for ending in _ENDINGS[group.game]},
        **{f"mean_{name}": mean for name, mean in row.means.items()},
        **{f"{name}_{part}": n for name, tally in row.blunders.items() for part, n in tally},
        **group.identity,
    }


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
