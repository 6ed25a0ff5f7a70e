"""The messages, laid out and coloured for a terminal. Their words are the ones a model gets."""

import re
from collections.abc import Iterable

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from wtd_eval.labyrinth.game.terms import Tell
from wtd_eval.labyrinth.prompt import vocabulary as words

WIDEST = 110
MAP_WIDTH = 44
SIDE_BY_SIDE = 80
"""In a terminal this wide, the map stands beside the list."""

_HEADING = "|".join(map(re.escape, words.SECTIONS))
# Later rows are painted over earlier ones.
_COLOURS = {
    r"^(Before turn 1|Turn \d+):.*": "bold",
    r"^(Pit save: )?d20 .*": "dim",
    r"^(Coin|Result|Landing|Then|Oil|Room|Came through|Doorways):": "dim",
    r"\b(Critical |Strong )?Success\b": "not dim green",
    r"\bMixed Success\b": "not dim yellow",
    r"\b(Critical )?Failure\b": "not dim red",
    "|".join(map(re.escape, words.TELLS.values())): "cyan",
    re.escape(words.TELLS[Tell.STENCH]) + "|This roll is fatal.*": "bold red",
    r"^\d+\. |\[@\]|\bOil [\d.]+, \w+|\bFLIP\b|\bPASS\b": "bold yellow",
    r"Heart: carried|\[H\]": "bold magenta",
    r"^The run ends:.*": "bold reverse",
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

    def log(self, parts: Iterable[str]) -> None:
        entries = "".join(parts).removeprefix(words.SECTIONS[0]).strip()
        self._print("", _rule(words.SECTIONS[0]), _coloured(entries), "")

    def turn(self, prompt: str) -> None:
        """All of a turn message that follows the log."""
        sections, _, closing = prompt.rpartition("\n\n")
        # The status line is too long for most terminals, and reads best broken here.
        laid_out = sections.replace("```\n", "").replace(f"{words.DOT}Companion", "\nCompanion")
        pieces = re.split(rf"(?m)^({_HEADING})\n", laid_out)[1:]
        where, through, chart, actions = (
            Group(_rule(heading), _coloured(body.strip("\n")), "")
            for heading, body in zip(pieces[::2], pieces[1::2], strict=True)
        )
        if self._console.width < SIDE_BY_SIDE or "```" not in sections:
            return self._print(where, through, chart, actions, closing)
        columns = Table.grid(expand=True, padding=(0, 0, 0, 2))
        columns.add_column(ratio=1, vertical="bottom")  # The list stays near the prompt.
        columns.add_column(width=MAP_WIDTH)
        columns.add_row(Group(through, actions), chart)
        return self._print(where, columns, closing)

    def coin(self, prompt: str) -> None:
        heading, _, body = prompt.partition("\n")
        self._print("", Panel(_coloured(body), title=heading, border_style="yellow"))

    def _print(self, *parts: RenderableType) -> None:
        self._console.print(Group(*parts), width=min(self._console.width, WIDEST))


def _rule(heading: str) -> Rule:
    return Rule(Text(heading, "bold"), align="left", style="dim")


def _coloured(plain: str) -> Text:
    text = Text(plain)
    for pattern, style in _COLOURS.items():
        text.highlight_regex(f"(?m){pattern}", style)
    return text
