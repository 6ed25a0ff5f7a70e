"""The main tables as Markdown or LaTeX. Every name stays text, whatever characters it holds."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from wtd_eval.core.panels import Profile
from wtd_eval.core.terminal import printable
from wtd_eval.review.report import words
from wtd_eval.review.report.contents import Group, Report
from wtd_eval.review.report.tables import Table, main_tables, skills

_ROWS_A_PAGE = 30
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After the end of a row, LaTeX would take these for arguments.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "`": r"\textasciigrave{}",
    "–": "--",
    "−": "$-$",
    "†": r"\dag{}",
    "“": "``",
    "”": "''",
    "’": "'",
}
_LATEX_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True)
)


def as_markdown(report: Report, with_pairs: bool = False) -> str:
    blocks = []
    for group in report.groups:
        subtitle = f"{group.subtitle[:1].upper()}{group.subtitle[1:]}."
        blocks += [f"## {_markdown(group.title)}", _markdown(subtitle)]
        for table in _tables(group, with_pairs):
            aligned = ["---" if it < table.names else "--:" for it in range(len(table.headings))]
            head, *body = (
                [_markdown(str(it)) for it in row] for row in [table.headings, *table.rows]
            )
            lines = (f"| {' | '.join(cells)} |" for cells in [head, aligned, *body])
            blocks += [f"### {_markdown(table.title)}", "\n".join(lines)]
            blocks += map(_markdown_note, [table.caption, *table.sentences, *table.notes])
    return "\n\n".join(blocks) + "\n"


def as_latex(report: Report, with_pairs: bool = False) -> str:
    floats = (
        "\n".join(_latex_float(group, table, start))
        for group in report.groups
        for table in _tables(group, with_pairs)
        for start in range(0, len(table.rows), _ROWS_A_PAGE)
    )
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}.", *floats]) + "\n"


def _tables(group: Group, with_pairs: bool) -> list[Table]:
    """With no sentences beside it, the leaderboard must say when a tie is for want of runs."""
    leaderboard, *others = main_tables(group, with_pairs)
    if few := [it for it in group.comparisons if it.too_few_runs and it.kind != "reference"]:
        more = f" Other pairs with too few runs: {len(few) - 1:,}." if few[1:] else ""
        note = f"{words.sides(group, few[0])}: {few[0].sentence}{more}"
        leaderboard = replace(leaderboard, notes=[*leaderboard.notes, note])
    profiles = (skills(group, it) for it in group.spec.panels if isinstance(it, Profile))
    return [leaderboard, *(it for it in profiles if it.rows), *others]


def _latex_float(group: Group, table: Table, start: int) -> Iterator[str]:
    """A page's worth of a table's rows. It shrinks if it would be wider than the text."""
    rows = table.rows[start : start + _ROWS_A_PAGE]
    head, *body = (
        rf"{' & '.join(_latex(str(it)) for it in row)} \\" for row in [table.headings, *rows]
    )
    rest = ", continued." if start else f" ({_latex(group.subtitle)}). {_latex_note(table.caption)}"
    yield r"\begin{table}"
    yield r"\centering\small"
    yield rf"\caption{{{_latex(f'{table.title}: {group.title}')}{rest}}}"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{('l' * table.names).ljust(len(table.headings), 'r')}}}"
    yield from [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    yield r"\end{tabular}}"
    if (notes := [*table.sentences, *table.notes]) and start + len(rows) == len(table.rows):
        yield r"\par\smallskip\raggedright\scriptsize"
        yield from (rf"{_latex_note(note)}\par" for note in notes)
    yield r"\end{table}"


def _markdown_note(note: str) -> str:
    return words.with_code(note, _markdown, lambda code: f"`{_one_line(code)}`")


def _latex_note(note: str) -> str:
    return words.with_code(note, _latex, lambda code: rf"\texttt{{{_latex(code)}}}")


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", printable(text))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(text))


def _latex(text: str) -> str:
    # TeX would join hyphens into a dash.
    pieces = re.split("(?<=[-–])(?=[-–])", unicodedata.normalize("NFC", _one_line(text)))
    return "{}".join("".join(map(_latex_character, piece)) for piece in pieces)


def _latex_character(character: str) -> str:
    """The result is ASCII. A character that plain pdfLaTeX lacks is given by its code point."""
    if character.isascii() or character in _LATEX:
        return _LATEX.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _LATEX_ACCENTS:
        return f"\\{_LATEX_ACCENTS[accent]}{{{letter}}}"
    return f"(U+{ord(character):04X})"
