"""Why scorers/naming.py exists."""

import pytest
from inspect_ai import eval
from inspect_ai.util import registry_create


def test_inspect_logs_a_scorer_under_a_name_that_it_cannot_look_up(tmp_path):
    """`inspect score LOG` looks up the logged name, so ours must answer to it as well.

    If this fails, Inspect has begun to log or to find the package's name. The alias is then needed
    only for logs that were written before.
    """
    options = {"model": "wtd/random", "log_dir": str(tmp_path), "display": "none"}
    (log,) = eval("wtd_eval/stirring", limit=1, **options)
    logged = log.eval.scorers[0].name
    assert logged == "outcome"
    assert registry_create("scorer", f"wtd_eval/{logged}")
    with pytest.raises(LookupError):
        registry_create("scorer", logged)
