"""Finding Inspect logs and opening them. Whatever cannot be used is a `BadInput` that names it."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePath
from stat import S_ISDIR
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

from inspect_ai.log import EvalLog, EvalSample, list_eval_logs, read_eval_log, read_eval_log_sample
from inspect_ai.model import GenerateConfig

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.setup import Identity, Setup
from wtd_eval.core.spec import AnyGame
from wtd_eval.games import game_named, game_of

Format = Literal["eval", "json"]
SampleKey = tuple[int | str, int]
"""A sample's id and epoch."""
Location = Path | str
"""A path on this machine, or a URL that Inspect can read, such as `s3://bucket/logs`."""

_FORMATS: dict[str, Format] = {".eval": "eval", ".json": "json"}
# Inspect keeps these beside the logs.
_MANIFESTS = {"logs.json", "listing.json", "eval-set.json"}
_TRANSCRIPT = {"events", "messages", "attachments", "events_data", "timelines"}
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Log:
    """A log of one of our games. Its status may be `error` or `cancelled`: it still holds runs."""

    path: Location
    format: Format
    setup: Setup
    header: EvalLog

    @property
    def spec(self) -> AnyGame:
        """It is not kept, since a log is sent to other processes and a `GameSpec` cannot be."""
        return game_named(self.setup.game)

    @property
    def config(self) -> GenerateConfig:
        return self.header.eval.model_generate_config.merge(self.header.plan.config)

    @property
    def identity(self) -> Identity:
        # The version's letter marks a new parameter, which changes no run.
        version = str(self.header.eval.task_version).partition("-")[0]
        return self.setup.identity | {"task_version": version}

    @cached_property
    def table(self) -> Hashable:
        """Where this is equal, runs may stand in one table."""
        return self.spec.name, frozenset(self.identity.items())

    @property
    def task_id(self) -> str:
        """A retry keeps it; an independent eval has its own."""
        return self.header.eval.task_id or self.header.eval.eval_id

    @property
    def created(self) -> datetime:
        return datetime.fromisoformat(self.header.eval.created)

    @cached_property
    def age(self) -> tuple[datetime, int, str]:
        """Sorts logs from the oldest. A log's own time is only to the second."""
        written = self.path.stat().st_mtime_ns if isinstance(self.path, Path) else 0
        return self.created, written, PurePath(self.path).name

    @property
    def location(self) -> str:
        """The path or URL to give to Inspect's readers."""
        return _for_inspect(self.path)

    def samples(self, keys: Sequence[SampleKey], transcript: bool = False) -> Iterator[EvalSample]:
        """These samples in this order, each with its store and its scores."""
        unread = None if transcript else _TRANSCRIPT
        with reading(self.path):
            if self.format == "json":  # Sample by sample, Inspect would parse the file each time.
                samples = read_eval_log(self.location, format="json").samples or []
                by_key = {(sample.id, sample.epoch): sample for sample in samples}
                yield from (by_key[key] for key in keys)
                return
            for key in keys:
                yield read_eval_log_sample(
                    self.location, *key, format="eval", exclude_fields=unread
                )


def find_logs(locations: Iterable[Location]) -> list[Location]:
    """The files named, and the logs anywhere under the folders named, each once."""
    found: dict[str, Location] = {}
    for location in locations:
        for log in _logs_at(_parsed(location)):
            found.setdefault(log if isinstance(log, str) else os.path.realpath(log), log)
    return list(found.values())


def newest_first(location: Location) -> Sequence[Location]:
    """The file named, or the logs under the folder named, from the last one written."""
    location = _parsed(location)
    logs = _logs_at(location)
    if isinstance(location, str):
        return logs[::-1]
    with reading(location):
        return sorted(logs, key=os.path.getmtime, reverse=True)


def open_log(path: Location, running_ok: bool = False) -> Log:
    """Read a log's header. Read the rest from `log.location`, inside `reading(log.path)`."""
    path = _parsed(path)
    if not (format := _format_of(path)):
        raise BadInput(f"{path} is not an Inspect log: its name ends in neither .eval nor .json.")
    with reading(path):
        if isinstance(path, Path) and not path.is_file() and path.stat():
            raise BadInput(f"{path} is not a file.")
        header = read_eval_log(_for_inspect(path), header_only=True, format=format)
        # A log is known by its task's metadata, so that a task which wraps ours is read too.
        found = game_of(header.eval.metadata or {})
    if not found:
        raise BadInput(f"{path} is a log of another task, {header.eval.task[:80]}.")
    if header.status == "started" and not running_ok:
        advice = "If it was killed, `inspect eval-retry` ends it."
        raise BadInput(f"{path} is still running, or was killed. {advice}")
    return Log(path, format, found[1], header)


@contextmanager
def reading(path: Location) -> Iterator[None]:
    """Names the log in any failure to read it. Inspect's readers raise errors of many types."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:160] or type(error).__name__
        if isinstance(_parsed(path), str):
            cause = "there is no such file" if isinstance(error, FileNotFoundError) else cause
            raise BadInput(f"{path} cannot be read: {cause.rstrip('.')}.") from None
        if isinstance(error, OSError) and not os.access(path, os.R_OK):
            raise BadInput(
                f"{path} cannot be opened: {error.strerror or 'no such file'}."
            ) from None
        raise BadInput(f"{path} is cut short, damaged or not an Inspect log ({cause}).") from None


def _parsed(location: Location) -> Location:
    """A URL stays a text. Anything on this machine becomes a `Path`."""
    if isinstance(location, Path) or not _URL.match(location):
        return Path(location).expanduser()
    if location.startswith("file://"):
        return Path(url2pathname(location.removeprefix("file://")))
    return location


def _for_inspect(path: Location) -> str:
    return path if isinstance(path, str) else str(path.absolute())


def _format_of(path: Location) -> Format | None:
    name = urlsplit(path).path if isinstance(path, str) and path.startswith("http") else path
    return _FORMATS.get(PurePath(name).suffix.lower())


def _logs_at(location: Location) -> Sequence[Location]:
    if isinstance(location, str):
        if _format_of(location):
            return [location]
        with reading(location):
            urls = [log.name for log in list_eval_logs(location, descending=False)]
        if not urls:
            raise BadInput(f"{location} holds no log, or does not exist, or may not be listed.")
        return urls
    with reading(location):
        paths = list(_logs_under(location)) if S_ISDIR(location.stat().st_mode) else [location]
    if not paths:
        raise BadInput(f"{location} is a folder with no .eval or .json log in it.")
    return paths


def _logs_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise BadInput(f"{error.filename} cannot be opened: {error.strerror}.")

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
