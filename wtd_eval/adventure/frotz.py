"""Frotz, the interpreter, kept running from one line of input to the next.

A story, a seed and the lines typed decide all that a story prints. So that list of lines is a whole
save, and a process that has died is replaced by typing them into a new one.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from wtd_eval.adventure.screen import HEIGHT, WIDTH, Screen
from wtd_eval.adventure.storyfile import Story, StoryError
from wtd_eval.adventure.styles import in_roman
from wtd_eval.core.inputs import BadInput

MAX_SEED = 2**31 - 1
CPU_SECONDS = 5
"""The allowance of a new process, plus a second for every `_LINES_A_SECOND` lines replayed."""

_LINES_A_SECOND = 20
_OLDEST, _SHOWS_STYLES = (2, 53), (2, 55)
# The shell's limits bind even if we are killed, and CPU time ignores a busy machine.
_LIMITED = 'ulimit -c 0; ulimit -f "$1"; ulimit -t "$2"; shift 2; exec "$@"'
_STOPPED = {-signal.SIGKILL, -signal.SIGXCPU, -signal.SIGXFSZ}
# Frotz itself answers a line that starts with a backslash, unseen by the story, and only once the
# story wants input. A setting puts a mark in its output, and an unknown word gets a complaint on
# its error stream. So we never have to guess whether the story has finished printing.
_ASK_FOR_MARK, _MARK = "\\sf0\n", "Speed Factor 0\n"
_ASK_FOR_COMPLAINT, _COMPLAINT = "\\ready\n", b"to see the list of commands\n"
_GREETING = re.compile(r"\A(?:.*\n)*?Loading story\.\n")


def find_frotz() -> str:
    folders = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    if found := shutil.which("dfrotz", path=folders):
        return str(Path(found).absolute())
    raise BadInput(
        "Text adventures need Frotz's dfrotz, which was not found. Install it with "
        "`sudo apt-get install frotz` (Debian, Ubuntu) or `brew install frotz` (macOS)."
    )


@cache
def _version(program: str) -> tuple[int, int]:
    """Run with no arguments, every version prints its name and number."""
    try:
        said = subprocess.run([program], capture_output=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BadInput(f"Cannot run {program}: {error}.") from None
    found = re.search(rb"FROTZ V(\d+)\.(\d+)", said.stdout + said.stderr, re.IGNORECASE)
    if not found or (version := (int(found[1]), int(found[2]))) < _OLDEST:
        what = f"is version {int(found[1])}.{found[2].decode()}" if found else "names no version"
        raise BadInput(f"Text adventures need Frotz 2.53 or later, and {program} {what}.")
    return version


class Frotz:
    """One running story. `screen` is its answer to the last line."""

    def __init__(self, story: Story, seed: int, typed: Sequence[str] = ()) -> None:
        """Start the story and type these lines. The first `screen` holds all that it printed."""
        self.story, self.typed = story, list(typed)
        program = find_frotz()
        self._code = story.code if _version(program) >= _SHOWS_STYLES else in_roman(story.code)
        # `lt` marks each row with its type, and `sf0` turns timed input off. `ch1` hides the
        # status line that only some builds draw for a story of version 3.
        options = f"-m -Z 0 -s {seed} -w {WIDTH} -h {HEIGHT} -r lt -r sf0"
        self._command = [program, *options.split(), *(["-r", "ch1"] if story.version <= 3 else [])]
        self._closed = False
        self.screen = self._start()

    def type(self, line: str) -> Screen:
        try:
            self.screen = self._exchange([line], marked=True)
        except StoryError:
            # It may only have used up its allowance over a long game, or been killed from outside.
            if self._closed or self._process.returncode not in {*_STOPPED, -signal.SIGTERM}:
                raise
            self.screen = self._start()
            self.screen = self._exchange([line], marked=True)
        self.typed.append(line)
        return self.screen

    def close(self) -> None:
        """End the process and remove its files. Another thread may be waiting in `type`."""
        self._closed = True
        self._release()

    def _start(self) -> Screen:
        self._seconds = CPU_SECONDS + len(self.typed) // _LINES_A_SECOND
        limits = [str(65_536 + 100 * len(self.typed)), str(self._seconds)]
        held = ExitStack()
        # This also runs if a cancelled task drops us unclosed, and when Python exits.
        self._release = weakref.finalize(self, held.close)
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="wtd-adventure-"))
            held.callback(shutil.rmtree, self.folder, ignore_errors=True)
            (self.folder / "story").write_bytes(self._code)
            self._output = self.folder / "screen"
            # One socket is both its input and its error stream, so that hundreds of runs stay
            # within the limit on open files. If we are killed, Frotz finds it closed and exits.
            self._socket, theirs = socket.socketpair()
            held.enter_context(self._socket).settimeout(20 * self._seconds)
            frotz = [*self._command, "-R", str(self.folder), "story"]
            with theirs, self._output.open("ab") as output:
                self._process = subprocess.Popen(
                    ["/bin/sh", "-c", _LIMITED, "sh", *limits, *frotz],
                    stdin=theirs.fileno(),
                    stdout=output,
                    stderr=theirs.fileno(),
                    cwd=self.folder,
                    start_new_session=True,  # Ctrl+C is for us to handle.
                )
            held.callback(self._process.wait)
            held.callback(self._process.kill)
        except OSError as error:
            self._release()
            raise StoryError(f"Cannot start Frotz in a temporary folder: {error}.") from None
        if self._closed:
            self._release()
        return self._exchange(self.typed, marked=False)

    def _exchange(self, lines: Sequence[str], marked: bool) -> Screen:
        """Type lines and wait for the answer. `marked` sets it apart from an earlier prompt."""
        typing = "".join(f"{line}\n" for line in lines)
        try:
            said = self._send(_ASK_FOR_MARK * marked + typing + _ASK_FOR_MARK + _ASK_FOR_COMPLAINT)
            waiting = said.endswith(_COMPLAINT)
            if not waiting and self._process.wait():
                raise self._failure(lines, said)
            printed = self._output.read_bytes().decode(errors="replace")
            os.truncate(self._output, 0)
            if marked:
                printed = printed.partition(_MARK)[2].removeprefix(self.screen.prompt)
            else:
                printed = _GREETING.sub("", printed)
            if waiting and _MARK not in printed:
                raise StoryError(f"Frotz cannot write in {self.folder}. Is the disk full?")
        except BaseException as error:
            self._release()
            if isinstance(error, OSError):
                raise StoryError(f"Cannot read Frotz's output: {error}.") from None
            raise
        return Screen(printed.rpartition(_MARK)[0] if waiting else printed, waiting)

    def _send(self, text: str) -> bytes:
        """Send text, and return the error stream up to the complaint or the process's end."""
        said = b""
        try:
            with suppress(ConnectionError):
                self._socket.sendall(text.encode())
            with suppress(ConnectionError):
                while not said.endswith(_COMPLAINT) and (more := self._socket.recv(4096)):
                    said = said[-4096:] + more
        except TimeoutError:
            self._process.kill()
        return said

    def _failure(self, lines: Sequence[str], said: bytes) -> StoryError:
        story, status = self.story.name, self._process.returncode
        when = f"after the command {lines[-1]!r}" if lines else "at its start"
        if status in _STOPPED:
            return StoryError(f"The story {story} ran on {when}, and never asked for input.")
        cause = said.decode(errors="replace").strip()[-200:] or f"exit status {status}"
        return StoryError(f"The story {story} crashed {when}. Frotz said: {cause}")
