"""Frotz as a pure function: a story, a seed and the lines typed give what the story printed.

Every call replays the game from its start in a new scratch folder. So nothing has to guess when
the story has finished printing, no process outlives a turn, and a list of lines is a whole save.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from wtd_eval.adventure.storyfile import Story
from wtd_eval.core.inputs import BadInput
from wtd_eval.core.spec import GameFault

MAX_SEED = 2**31 - 1
CPU_SECONDS = 5
"""For one replay, plus a second for every `_LINES_A_SECOND` lines."""

_LINES_A_SECOND = 20
# Wide, so that few lines wrap; low, because replaying is mostly scrolling.
_WIDTH, _HEIGHT = 250, 25
# The shell's limits bind even if we are killed, and CPU time ignores a busy machine.
_LIMITED = 'ulimit -c 0; ulimit -f 65536; ulimit -t "$0"; exec "$@"'
_STOPPED = {-signal.SIGKILL, -signal.SIGXCPU, -signal.SIGXFSZ}
_SETTING_NOTICES = re.compile(r"\A(?:(?:Line-type display|Speed Factor|Compression mode) .*\n)+")
_FILE_QUESTION = re.compile(r"Please enter a filename \[.*\]: |Overwrite existing file\? ")
# With `-r lt`, a row starts with its type: output, or a prompt for a line or for a key.
_ROW_TYPE = re.compile(r"^[ .\]>}TD)t](?: |$)")


class StoryError(BadInput, GameFault):
    """The story crashed or would not stop."""

    reason = "story error"


class Wants(Enum):
    """What the interpreter is waiting for."""

    LINE = auto()
    KEY = auto()
    FILE_NAME = auto()
    LEAVE_TO_OVERWRITE = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Screen:
    """A game, stopped where it next needs input."""

    raw: str
    """All that Frotz has printed since the start."""
    text: str
    """What the last line made the story say."""
    wants: Wants
    prompt: str


def find_frotz() -> str:
    folders = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    if found := shutil.which("dfrotz", path=folders):
        return str(Path(found).absolute())
    raise BadInput(
        "Text adventures need Frotz's dfrotz, which was not found. Install it with "
        "`sudo apt-get install frotz` (Debian, Ubuntu) or `brew install frotz` (macOS)."
    )


def replay(story: Story, seed: int, lines: Sequence[str], before: Screen | None = None) -> Screen:
    """Type these lines into a new game. `before` is the screen before the last of them."""
    raw, waiting = _run(story, seed, lines)
    seen = before.raw if before else ""
    if not raw.startswith(seen):
        raise StoryError(f"The story {story.name} answered the same commands in two ways.")
    rows = raw[len(seen) :].split("\n")
    prompt = rows[-1]
    if not waiting:
        wants = Wants.NOTHING
    elif _FILE_QUESTION.fullmatch(prompt):
        wants = Wants.FILE_NAME if prompt.startswith("Please") else Wants.LEAVE_TO_OVERWRITE
        rows.pop()
    else:
        wants = Wants.KEY if prompt.startswith((") ", "t ")) else Wants.LINE
    return Screen(raw, _prose(rows), wants, prompt)


def _run(story: Story, seed: int, lines: Sequence[str]) -> tuple[str, bool]:
    """What Frotz printed, and whether the story still waits."""
    seconds = CPU_SECONDS + len(lines) // _LINES_A_SECOND
    # sf0 turns timed input off. ch1 hides the status line that only some builds draw for V3.
    settings = ["-r", "lt", "-r", "sf0", *(["-r", "ch1"] if story.version <= 3 else [])]
    with tempfile.TemporaryDirectory(prefix="wtd-adventure-") as scratch:
        Path(scratch, "story").write_bytes(story.code)
        options = ["-m", "-q", "-Z", "0", "-s", str(seed), "-w", str(_WIDTH), "-h", str(_HEIGHT)]
        frotz = [find_frotz(), *options, *settings, "-R", scratch, "story"]
        with Path(scratch, "screen").open("w+b") as screen:
            try:
                done = subprocess.run(
                    ["/bin/sh", "-c", _LIMITED, str(seconds), *frotz],
                    input="".join(f"{line}\n" for line in lines).encode(),
                    stdout=screen,
                    stderr=subprocess.PIPE,
                    cwd=scratch,
                    timeout=seconds * 20,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                done = subprocess.CompletedProcess(frotz, -signal.SIGKILL, b"", b"")
            screen.seek(0)
            raw = screen.read().decode(errors="replace")
    said = done.stderr.decode(errors="replace").strip()
    when = f"after the command {lines[-1]!r}" if lines else "at its start"
    if done.returncode in _STOPPED:
        raise StoryError(f"The story {story.name} ran on {when}, and never asked for input.")
    if done.returncode:
        cause = said[-200:] or f"exit status {done.returncode}"
        raise StoryError(f"The story {story.name} crashed {when}. Frotz said: {cause}")
    return _SETTING_NOTICES.sub("", raw), said.endswith("EOT")


def _prose(rows: list[str]) -> str:
    """Screen rows as paragraphs: unwrapped, unpadded, and without a bare `>` at the end."""
    pieces: list[str] = []
    above = ""
    for typed in rows:
        row = _ROW_TYPE.sub("", typed).rstrip()
        first_word = row.partition(" ")[0]
        wrapped = first_word and len(above) + 1 + len(first_word) >= _WIDTH
        pieces += [" " if wrapped and " " * 20 not in above else "\n", row]
        above = row
    text = re.sub(r" {20,}", "    ", "".join(pieces)).removesuffix("\n>")
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")
