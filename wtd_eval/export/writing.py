"""Writes an export on every core, in order, a row at a time, and whole or not at all."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Generator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from shutil import copyfileobj
from tempfile import NamedTemporaryFile, TemporaryDirectory

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.outputs import writing_whole
from wtd_eval.core.parallel import in_parallel
from wtd_eval.core.progress_bar import tracked
from wtd_eval.export.rows import Job, Row, Source

_LOG_NAME = re.compile(r"\.eval$|^\d{4}-\d\d-\d\dT.*\.json$", re.IGNORECASE)

Part = tuple[Path, Counter[str]]
"""A job's file. It counts `runs` read, `rows`, `kept` runs, and those of the `benchmark`."""


def write_export(
    source: Source,
    path: Path,
    outcomes: tuple[str, ...] = (),
    form: str = "messages",
    jobs: int | None = None,
) -> Counter[str]:
    """Write the runs that had one of these outcomes, or all runs if none is given."""
    if path.exists() and not path.is_file():
        raise BadInput(f"Cannot write the export {path}: it is not a plain file.")
    if _LOG_NAME.search(path.name):
        raise BadInput(f"{path} is the name of a log. Give the export one that ends in .jsonl.")
    total: Counter[str] = Counter()
    with (
        writing_whole(path, "export") as file,
        TemporaryDirectory(prefix=".wtd.", dir=path.parent) as folder,
    ):
        writer = _PartWriter(folder, outcomes, form, compress=path.suffix.lower() == ".gz")
        with closing(writer.parts(source, jobs)) as parts:
            for part, counts in tracked(parts, "Exporting", source.size):
                with part.open("rb") as written:
                    copyfileobj(written, file)  # Gzip streams laid end to end are one gzip file.
                part.unlink()
                total += counts
        if not total["rows"]:
            wanted = f" with the outcome {' or '.join(outcomes)}" if outcomes else ""
            raise BadInput(
                f"Nothing was written: of the runs found ({total['runs']:,}), none holds a "
                f"{'reply' if form == 'messages' else 'usable reply'}{wanted}."
            )
    return total


@dataclass(frozen=True)
class _PartWriter:
    """Gives each job a file, since the rows of one long run can outgrow the memory."""

    folder: str
    outcomes: tuple[str, ...]
    form: str
    compress: bool

    def parts(self, source: Source, processes: int | None) -> Generator[Part, None, None]:
        jobs, loosen = iter(source.jobs), source.has_agents
        while loosen and (job := next(jobs, None)):
            part, counts = self.write(job, loosen)
            loosen = not counts["rows"]
            yield part, counts
        yield from in_parallel(self.write, jobs, processes)

    def write(self, job: Job, loosen: bool = False) -> Part:
        counts: Counter[str] = Counter()
        with (
            NamedTemporaryFile(dir=self.folder, delete=False) as part,
            gzip.GzipFile("", "wb", 6, part, mtime=0)
            if self.compress
            else nullcontext(part) as out,
        ):
            for episode in job():
                counts["runs"] += 1
                if self.outcomes and episode.dialogue.outcome not in self.outcomes:
                    continue
                before = counts["rows"]
                for row in episode.rows(self.form):
                    if loosen and not counts["rows"]:
                        _loosen(row)
                    # In ASCII, so that no reader takes a reply's character for the end of a line.
                    out.write(f"{json.dumps(row)}\n".encode())
                    counts["rows"] += 1
                if counts["rows"] > before:
                    counts.update(kept=1, benchmark=episode.dialogue.in_benchmark)
        return Path(part.name), counts


def _loosen(first: Row) -> None:
    """Give one message of each column a key that means nothing and that no other has.

    `datasets` fixes the keys of a message from a file's first 10 MB, and then refuses a tool call
    that comes later. If the keys differ there, it takes every message as it is.
    """
    for column in first.keys() & {"messages", "prompt", "completion"}:
        first[column][-1]["name"] = None
