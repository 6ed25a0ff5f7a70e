import subprocess
import sys
from pathlib import Path

import pytest
from inspect_ai.model import ModelOutput
from replays import explorer, logged

from wtd_eval.tasks.summary import summary_of

pytestmark = pytest.mark.slow

OVERFLOW = ModelOutput.from_content("m", "too long", stop_reason="model_length")


def summary(folder, answer, seeds):
    options = {"max_samples": 1, "task_args": {"seeds": seeds, "keep_going": True}}
    return summary_of(logged(folder, "stirring", answer, **options))


def test_unfinished_runs_are_counted_apart_whether_they_were_stopped_or_failed(tmp_path):
    faults = [OVERFLOW, RuntimeError("The fuse blew.")]

    def answer(messages):
        if not faults:
            return explorer(messages)
        if isinstance(fault := faults.pop(), Exception):
            raise fault
        return fault

    # The explorer wins seed 50, and is caught in seed 3.
    assert summary(tmp_path, answer, "1,2,3,50") == (
        "Win rate of mockllm/m (Stirring): 50%, with a 95% interval of 9% to 91%.\n"
        "Finished runs: 2. Unfinished, and left out: 2."
    )


def test_no_finished_run_gives_no_figure(tmp_path):
    told = summary(tmp_path, lambda _: OVERFLOW, "1")
    assert told == "Win rate of mockllm/m (Stirring): unknown, as no run was scored."


def test_inspect_eval_ends_on_the_summary(tmp_path):
    inspect = Path(sys.executable).with_name("inspect")
    command = [inspect, "eval", "wtd_eval/stirring", "--model=wtd/explorer", "-Tseeds=50"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=600)
    assert printed.splitlines()[-3:] == [
        "Win rate of wtd/explorer (Stirring): 100%, with a 95% interval of 21% to 100%.",
        "Finished runs: 1.",
        "To see why, run: wtd report ./logs -o report.html",
    ]
