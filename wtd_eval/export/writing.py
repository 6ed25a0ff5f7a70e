"""Writes an export on every core, in order, in flat memory, and whole or not at all."""

import gzip
import json
import re
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.outputs import writing_whole
from wtd_eval.core.parallel import in_parallel
from wtd_eval.core.progress_bar import tracked
from wtd_eval.export.rows import Job, Source

_LOG_NAME = re.compile(r"\.eval$|^\d{4}-\d\d-\d\dT.*\.json$", re.IGNORECASE)


class Batch(NamedTuple):
    data: bytes
    counts: Counter[str]
    """The `runs` read, and what was written: `rows`, `kept` runs, and those of the `benchmark`."""


def write_export(
    source: Source, path: Path, outcomes: tuple[str, ...] = (), jobs: int | None = None
) -> Counter[str]:
    """Write the runs that had one of these outcomes, or all runs if none is given."""
    if path.exists() and not path.is_file():
        raise BadInput(f"Cannot write the export {path}: it is not a plain file.")
    if _LOG_NAME.search(path.name):
        raise BadInput(f"{path} is the name of a log. Give the export one that ends in .jsonl.")
    encode = partial(_encode, outcomes, path.suffix.lower() == ".gz")
    counts: Counter[str] = Counter()
    with writing_whole(path, "export") as file:
        for batch in tracked(in_parallel(encode, source.jobs, jobs), "Exporting", source.size):
            file.write(batch.data)
            counts += batch.counts
        if not counts["rows"]:
            wanted = f" with the outcome {' or '.join(outcomes)}" if outcomes else ""
            raise BadInput(
                f"Nothing was written: of the runs found ({counts['runs']:,}), none holds a "
                f"reply{wanted}."
            )
    return counts


def _encode(outcomes: tuple[str, ...], compress: bool, job: Job) -> Batch:
    lines: list[str] = []
    counts: Counter[str] = Counter()
    for run in job():
        counts["runs"] += 1
        if outcomes and run.dialogue.outcome not in outcomes:
            continue
        # In ASCII, so that no reader takes a character of a reply for the end of a line.
        if rows := [f"{json.dumps(row)}\n" for row in run.rows()]:
            counts.update(kept=1, rows=len(rows), benchmark=run.dialogue.in_benchmark)
            lines += rows
    data = "".join(lines).encode()
    # Gzip streams that are laid end to end are one gzip file.
    return Batch(gzip.compress(data, 6, mtime=0) if compress and data else data, counts)
