"""Runs that are read from Inspect logs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from wtd_eval.core.inputs import BadInput
from wtd_eval.export.rows import RUNS_PER_JOB, Episode, Job, Source, requests_in
from wtd_eval.export.transcripts import calls_in
from wtd_eval.review.logs import Log
from wtd_eval.review.players import agent_of
from wtd_eval.review.reading import read_logs
from wtd_eval.review.runs import INVALIDATED, Run, begun


def from_logs(locations: Sequence[str], warn: Callable[[str], None]) -> Source:
    """The runs that the report counts. A file that was only found in a folder may be left out."""
    read = read_logs(locations)
    for path, complaint in read.skipped.items():
        if path in locations or path in (Path(each).expanduser() for each in locations):
            raise BadInput(complaint)
        warn(f"{complaint} It is left out.")
    counted = (run for run in begun(read.runs) if run.unfinished != INVALIDATED)
    jobs: list[Job] = []
    for log, group in groupby(counted, lambda run: run.log):
        runs = list(group)
        size = RUNS_PER_JOB if log.format == "eval" else len(runs)  # JSON can only be read whole.
        jobs += [partial(_episodes, log, runs[at : at + size]) for at in range(0, len(runs), size)]
    return Source(jobs, len(jobs))


def _episodes(log: Log, runs: list[Run]) -> Iterator[Episode]:
    config = log.header.eval.model_generate_config.merge(log.header.plan.config)
    # Only the transcript has what the model was sent, if something stood between it and the game.
    altered = bool(agent_of(log.header) or config.system_message)
    for run, sample in zip(runs, log.samples([run.key for run in runs], altered), strict=True):
        if record := log.spec.record_in(sample.store):
            dialogue = log.spec.dialogue(record)
            exchanges = calls_in(sample, dialogue) if altered else requests_in(dialogue)
            yield Episode(dialogue, run.epoch, run.player.name, exchanges)
