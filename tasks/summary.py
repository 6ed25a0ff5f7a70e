"""Ends `inspect eval` on a plain sentence, below Inspect's table of metrics."""

from contextlib import suppress
from functools import partial
from math import isnan
from shlex import quote

import click
from inspect_ai.log import EvalLog, EvalSpec, list_eval_logs, read_eval_log
from inspect_ai.util import display_type

from wtd_eval.core.terminal import printable

_NAMES = {"win": "Win rate", "progress": "Mean progress", "correct": "Share solved"}


def summarise_at_exit(task: EvalSpec) -> None:
    """This does nothing in a Python program, or where the output is meant for one."""
    command = click.get_current_context(silent=True)
    if not command or command.command.name != "eval" or display_type() in ("none", "log"):
        return
    folder = command.params.get("log_dir") or "logs"
    if not (tasks := command.meta.setdefault(__name__, [])):
        command.call_on_close(partial(_print_summaries, folder, tasks))
    tasks.append(task.task_id)


def summary_of(log: EvalLog) -> str | None:
    """The first metric in words. None for a batch that was stopped, whose scores are partial."""
    if not log.results or log.status == "cancelled":
        return None
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    name, unfinished = next(iter(metrics)), int(metrics["unfinished"])
    runs = (log.results.scores[0].scored_samples or 0) - unfinished
    title = f"{_NAMES.get(name, name.title())} of {log.eval.model} ({log.eval.dataset.name})"
    if isnan(metrics[name]):
        return f"{title}: unknown, as no run was scored."
    form = ".2f" if name == "height" else ".0%"
    value, lower, upper = (f"{metrics[name + end]:{form}}" for end in ("", "_lower", "_upper"))
    left_out = f" Unfinished, and left out: {unfinished:,}." if unfinished else ""
    return (
        f"{title}: {value}, with a 95% interval of {lower} to {upper}.\n"
        f"Finished runs: {runs:,}.{left_out}"
    )


def _print_summaries(folder: str, task_ids: list[str]) -> None:
    # A log that was scored in some other way still has Inspect's own table.
    with suppress(LookupError, OSError, ValueError):
        newest = {log.task_id: log for log in list_eval_logs(folder, descending=False)}
        logs = (read_eval_log(newest[task_id], header_only=True) for task_id in task_ids)
        if sentences := list(filter(None, map(summary_of, logs))):
            click.secho(printable("\n".join(["", *sentences])), bold=True)
            click.echo(printable(f"To see why, run: wtd report {quote(folder)} -o report.html"))
