"""The small pieces of HTML that the page's sections share. Each escapes the text it is given."""

from collections.abc import Iterable, Mapping
from html import escape

from wtd_eval.core.terminal import printable
from wtd_eval.review.report.findings import Group, Standing
from wtd_eval.review.report.plots import Mark

_COLOURS = 8
_DASHES = 3


def text(words: str) -> str:
    return escape(printable(words))


class Cast:
    """A group's entrants, each with the number and colour that it keeps down the page."""

    def __init__(self, group: Group) -> None:
        self.rows = {row.label: row for row in group.standings}
        self.marks: dict[str, Mark] = {}
        for place, row in enumerate(group.standings):
            if row.reference:
                style, sign = f"reference dash{place % _DASHES}", row.model.removeprefix("wtd/")[0]
            else:
                style, sign = f"series{place % _COLOURS}", str(place + 1)
            self.marks[row.label] = Mark(style, sign.upper(), printable(row.label))

    @property
    def scored(self) -> list[Standing]:
        return [row for row in self.rows.values() if row.runs]

    def who(self, row: Standing) -> str:
        style, sign, _ = self.marks[row.label]
        settings = [f"{key}={value}" for key, value in row.settings.items()]
        return (
            f'<span class="who {style}"><b>{sign}</b><span>{text(row.model)} '
            f"<small>{text(' · '.join([row.condition, *settings]))}</small></span></span>"
        )

    def key(self, rows: Iterable[Standing]) -> str:
        items = (
            f'<li class="{self.marks[row.label].style}"><svg aria-hidden="true">'
            f'<path d="M0 5H24"/></svg>{self.who(row)}</li>'
            for row in rows
        )
        return f'<ul class="key lines">{"".join(items)}</ul>'


def swatches(names: Mapping[str, str]) -> str:
    items = (f'<li class="{style}"><i></i>{text(name)}</li>' for style, name in names.items())
    return f'<ul class="key">{"".join(items)}</ul>'


def card(heading: str, caption: str, html: str, style: str = "") -> str:
    return (
        f'<section class="panel card {style}"><h3>{text(heading)}</h3>'
        f'<p class="muted">{text(caption)}</p>{html}</section>'
    )


def table(corner: str, headings: list[str], rows: Iterable[tuple[str, list[str]]]) -> str:
    """Each row is a header and cells, in HTML. On a phone, a cell shows its own heading."""
    head = "".join(f'<th scope="col">{text(heading)}</th>' for heading in [corner, *headings])
    body = "".join(
        f'<tr><th scope="row">{header}</th>'
        + "".join(
            f'<td data-heading="{text(heading)}">{cell}</td>'
            for heading, cell in zip(headings, cells, strict=True)
        )
        + "</tr>"
        for header, cells in rows
    )
    return (
        f'<div class="scroll" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def notes(lines: Iterable[str]) -> str:
    items = "".join(f"<li>{text(line)}</li>" for line in lines)
    return f'<ul class="notes">{items}</ul>' if items else ""
