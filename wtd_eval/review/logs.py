"""Finding Inspect logs and opening them. Whatever cannot be used is a `BadInput` that names it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from inspect_ai.log import EvalLog, read_eval_log

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.terminal import printable

Game = Literal["labyrinth", "adventure"]
Format = Literal["eval", "json"]

_FORMATS: dict[str, Format] = {".eval": "eval", ".json": "json"}
# Inspect keeps these beside the logs.
_MANIFESTS = {"logs.json", "listing.json", "eval-set.json"}
# A log is known by its task's metadata, so that a task which wraps ours is read too.
_MARKS: dict[Game, set[str]] = {
    "labyrinth": {"difficulty", "condition", "rules_version", "wording_name", "wording_hash"},
    "adventure": {"story_sha256", "prompt_sha256"},
}


@dataclass(frozen=True)
class Log:
    """A log of one of our games. Its status may be `error` or `cancelled`: it still holds runs."""

    path: Path
    format: Format
    game: Game
    header: EvalLog


def find_logs(paths: Iterable[str | Path]) -> list[Path]:
    """The files named, and the logs anywhere under the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in (Path(given).expanduser() for given in paths):
        try:
            path.stat()
        except OSError as error:
            raise _bad(path, f"cannot be opened: {error.strerror}.") from None
        files = list(_logs_under(path)) if path.is_dir() else [path]
        if not files:
            raise _bad(path, "is a folder with no .eval or .json log in it.")
        for file in files:
            found.setdefault(Path(os.path.realpath(file)), file)
    return list(found.values())


def open_log(path: Path, running_ok: bool = False) -> Log:
    """A log's header. Read the rest inside `reading(log.path)`, passing Inspect `log.format`."""
    format = _FORMATS.get(path.suffix.lower())
    if not format:
        raise _bad(path, "is not an Inspect log: its name ends in neither .eval nor .json.")
    with reading(path):
        if not path.is_file() and path.stat():
            raise _bad(path, "is not a file.")
        header = read_eval_log(path.absolute(), header_only=True, format=format)
    keys = set(header.eval.metadata or {})
    game = next((game for game, marks in _MARKS.items() if marks <= keys), None)
    if not game:
        raise _bad(path, f"is a log of another task, {header.eval.task[:80]}.")
    if header.status == "started" and not running_ok:
        raise _bad(
            path, "is still running, or was killed. If it was killed, `inspect eval-retry` ends it."
        )
    return Log(path, format, game, header)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Names the log in any failure to read it. Inspect's readers raise errors of many types."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        if isinstance(error, OSError) and not os.access(path, os.R_OK):
            raise _bad(path, f"cannot be opened: {error.strerror or 'no such file'}.") from None
        cause = str(error).strip().partition("\n")[0][:100] or type(error).__name__
        raise _bad(path, f"is cut short, damaged or not an Inspect log ({cause}).") from None


def _logs_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise _bad(Path(error.filename), f"cannot be opened: {error.strerror}.")

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        seen.add(os.path.realpath(parent))
        folders[:] = sorted(
            name
            for name in folders
            if name[0] != "." and os.path.realpath(Path(parent, name)) not in seen
        )
        for name in sorted(names):
            if name[0] != "." and name not in _MANIFESTS and Path(name).suffix.lower() in _FORMATS:
                yield Path(parent, name)


def _bad(path: Path, complaint: str) -> BadInput:
    return BadInput(printable(f"{path} {complaint}"))
