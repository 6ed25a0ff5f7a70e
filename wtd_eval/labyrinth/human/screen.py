"""The messages, laid out and coloured for a terminal. Their words are the ones a model gets."""

import re
from collections.abc import Iterable

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from wtd_eval.core.messages import Line, Section
from wtd_eval.labyrinth.game.terms import Tell
from wtd_eval.labyrinth.prompt import vocabulary as words

WIDEST = 110
LIST_WIDTH = 36
"""The least that is left for the list, where the map stands beside it."""

_STYLES = {"roll": "dim", "ending": "bold reverse", "danger": "bold red"}
"""By the kind of line."""
# Words that are picked out wherever they stand. Later rows are painted over earlier ones.
_HIGHLIGHTS = {
    r"\b(Critical |Strong )?Success\b": "not dim green",
    r"\bMixed Success\b": "not dim yellow",
    r"\b(Critical )?Failure\b": "not dim red",
    "|".join(map(re.escape, words.TELLS.values())): "cyan",
    re.escape(words.TELLS[Tell.STENCH]): "bold red",
    r"^\d+\. |\[@\]|\bOil [\d.]+, \w+|\bFLIP\b|\bPASS\b": "bold yellow",
    r"Heart: carried|\[H\]": "bold magenta",
}


class Screen:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)

    def note(self, text: str, style: str = "dim") -> None:
        self._console.print(text, style=style, soft_wrap=True)

    def rules(self, system: str) -> None:
        text = Text(system)
        text.highlight_regex(r"(?m)^[A-Z][A-Z ,:'’]+$", "bold yellow")
        self._print(_rule("THE RULES"), text, "")

    def log(self, entries: Iterable[Section]) -> None:
        told = (Group(Text(entry.heading, "bold"), _body(entry), "") for entry in entries)
        self._print("", _rule(words.SECTIONS[0]), *told)

    def turn(self, *sections: Section) -> None:
        """Show all of a turn message that follows the log."""
        where, through, chart, actions = (
            Group(_rule(section.heading), _body(section), "") for section in sections[:-1]
        )
        closing = sections[-1].text
        grid = next((line.text for line in sections[2].lines if line.kind == "grid"), "")
        width = max(32, len(grid.partition("\n")[0]) + 3)  # The key needs 32, at any size.
        if not grid or min(self._console.width, WIDEST) < width + LIST_WIDTH:
            return self._print(where, through, chart, actions, closing)
        columns = Table.grid(expand=True, padding=(0, 0, 0, 2))
        columns.add_column(ratio=1, vertical="bottom")  # The list stays near the prompt.
        columns.add_column(width=width)
        columns.add_row(Group(through, actions), chart)
        return self._print(where, columns, closing)

    def coin(self, coin: Section) -> None:
        self._print("", Panel(_body(coin), title=coin.heading, border_style="yellow"))

    def _print(self, *parts: RenderableType) -> None:
        self._console.print(Group(*parts), width=min(self._console.width, WIDEST))


def _rule(heading: str) -> Rule:
    return Rule(Text(heading, "bold"), align="left", style="dim")


def _body(section: Section) -> Text:
    return Text("\n").join(_coloured(line) for line in section.lines if line.kind != "fence")


def _coloured(line: Line) -> Text:
    # The status line is too long for most terminals, and reads best broken before the companion.
    broken = line.text.replace(f"{words.DOT}Companion", "\nCompanion")
    text = Text(broken if line.kind == "status" else line.text, _STYLES.get(line.kind, ""))
    for pattern, style in _HIGHLIGHTS.items():
        text.highlight_regex(pattern, style)
    return text
