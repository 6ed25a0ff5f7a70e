"""Inspect's entry point. It is imported at the start of every eval, so it must stay light."""

import wtd_eval.tasks.fiction  # noqa: F401
