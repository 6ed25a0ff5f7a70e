"""Why scorers/naming.py exists."""

import subprocess
import sys

import pytest
from inspect_ai import eval

LOOK_UP = """
from inspect_ai.util import registry_create

registry_create("scorer", "wtd_eval/outcome")
registry_create("scorer", "outcome")
"""


@pytest.mark.slow
def test_inspect_logs_a_scorer_under_a_name_that_it_cannot_look_up(tmp_path):
    """`inspect score LOG` looks up the logged name, so ours must answer to it as well.

    If this fails, Inspect has begun to log or to find the package's name. The alias is then needed
    only for logs that were written before.
    """
    options = {"model": "wtd/random", "log_dir": str(tmp_path), "display": "none"}
    (log,) = eval("wtd_eval/stirring", limit=1, **options)
    logged = log.eval.scorers[0].name
    assert logged == "outcome"
    # In a process of its own, since another test registers a scorer under this name.
    done = subprocess.run(
        [sys.executable, "-c", LOOK_UP], capture_output=True, text=True, timeout=120
    )
    assert "RegistryNameNotFound: outcome was not found" in done.stderr
