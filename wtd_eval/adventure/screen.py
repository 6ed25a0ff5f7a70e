"""What Frotz prints, read as the story's text and what the story is waiting for."""

import re
from dataclasses import dataclass
from enum import Enum, auto

# Wide, so that few lines wrap; low, because most of Frotz's work is scrolling.
WIDTH, HEIGHT = 250, 25

_FILE_QUESTION = re.compile(r"Please enter a filename \[.*\]: |Overwrite existing file\? ")
# With `-r lt`, a row starts with its type: output, or a prompt for a line or for a key.
_ROW_TYPE = re.compile(r"^[ .\]>}TD)t](?: |$)")
_GAP = " " * 20
"""Only a status line or a centred title has a gap so wide."""


class Wants(Enum):
    """What the interpreter is waiting for."""

    LINE = auto()
    KEY = auto()
    FILE_NAME = auto()
    LEAVE_TO_OVERWRITE = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Screen:
    """What a story printed, up to the point where it next needs input."""

    rows: list[str]
    wants: Wants
    prompt: str

    @property
    def text(self) -> str:
        """The rows as paragraphs: unwrapped, unpadded, and without a bare `>` at the end."""
        pieces: list[str] = []
        above = ""
        for row in self.rows:
            first_word = row.partition(" ")[0]
            wrapped = first_word and len(above) + 1 + len(first_word) >= WIDTH
            pieces += [" " if wrapped and _GAP not in above else "\n", row]
            above = row
        text = re.sub(f"{_GAP} *", "    ", "".join(pieces)).removesuffix("\n>")
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n")

    @property
    def status_lines(self) -> list[str]:
        return [row for row in self.rows if _GAP in row]

    @property
    def prose(self) -> str:
        """The rows that are not status lines."""
        return "\n".join(row for row in self.rows if _GAP not in row)

    @property
    def words(self) -> list[str]:
        return self.prose.split()


def read_screen(printed: str, waiting: bool) -> Screen:
    """Read Frotz's output. `waiting` says whether the story is still running."""
    rows = printed.split("\n")
    prompt = rows[-1]
    if not waiting:
        wants = Wants.NOTHING
    elif _FILE_QUESTION.fullmatch(prompt):
        wants = Wants.FILE_NAME if prompt.startswith("Please") else Wants.LEAVE_TO_OVERWRITE
        rows.pop()
    else:
        wants = Wants.KEY if prompt.startswith((") ", "t ")) else Wants.LINE
    return Screen([_ROW_TYPE.sub("", row).rstrip() for row in rows], wants, prompt)
