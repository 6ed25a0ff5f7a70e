"""What Frotz prints, read as the story's text and what the story is waiting for."""

import re
from itertools import pairwise
from typing import Literal

# Wide, so that few lines wrap; low, because most of Frotz's work is scrolling.
WIDTH, HEIGHT = 250, 25

Wants = Literal["line", "key", "file name", "leave to overwrite", "nothing"]

_FILE_QUESTION = re.compile(r"Please enter a filename \[.*\]: |Overwrite existing file\? ")
# With `-r lt`, a row starts with its type: output, or a prompt for a line or for a key.
_ROW_TYPE = re.compile(r"^[ .\]>}TD)t](?: |$)")
_GAP = " " * 20
"""Only a status line or a centred title has a gap so wide."""


class Screen:
    """What a story printed, up to the point where it next needs input or has stopped."""

    def __init__(self, printed: str, running: bool) -> None:
        rows = printed.split("\n")
        self.prompt = rows[-1]
        self.wants: Wants = "key" if self.prompt.startswith((") ", "t ")) else "line"
        if not running:
            self.wants = "nothing"
        elif _FILE_QUESTION.fullmatch(self.prompt):
            self.wants = "file name" if rows.pop().startswith("Please") else "leave to overwrite"
        self.rows = [_ROW_TYPE.sub("", row).rstrip() for row in rows]
        self.status_lines = [row for row in self.rows if _GAP in row]
        self.prose = "\n".join(row for row in self.rows if _GAP not in row)
        self.words = self.prose.split()
        self.text = _paragraphs(self.rows)


def _paragraphs(rows: list[str]) -> str:
    """The rows unwrapped and unpadded, without a bare `>` at the end."""
    pieces: list[str] = []
    for above, row in pairwise(["", *rows]):
        first_word = row.partition(" ")[0]
        wrapped = first_word and len(above) + 1 + len(first_word) >= WIDTH
        pieces += [" " if wrapped and _GAP not in above else "\n", row]
    text = re.sub(f"{_GAP} *", "    ", "".join(pieces)).removesuffix("\n>")
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")
