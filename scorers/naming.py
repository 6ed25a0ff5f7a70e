"""Registers a scorer so that a plain `inspect score LOG` finds it.

Inspect logs a scorer's name without its package, and then cannot look it up. So under that command,
and no other, each of ours also answers to its bare name. An option in the log marks it as ours:
without it the name is declined, and Inspect goes on to the other task's own file.
"""

from collections.abc import Callable
from functools import wraps

import click
from inspect_ai.scorer import Metric, Scorer, scorer

Factory = Callable[[], Scorer]

_MARK = "wtd_eval"


def game_scorer(metrics: list[Metric]) -> Callable[[Factory], Factory]:
    """Inspect's `@scorer`, for a scorer with no options."""

    def register(factory: Factory) -> Factory:
        name = factory.__name__

        @scorer(metrics, name=name)
        def in_package(package: str = _MARK) -> Scorer:
            return factory()

        def bare(package: str | None = None) -> Scorer:
            if package != _MARK:
                raise ValueError(f"Name our scorer in full: wtd_eval/{name}.")
            return factory()

        if (context := click.get_current_context(silent=True)) and context.command.name == "score":
            bare.__module__ = ""  # Inspect takes the package's name from here.
            scorer(metrics, name=name)(bare)

        @wraps(factory)
        def marked() -> Scorer:
            return in_package(package=_MARK)

        return marked

    return register
