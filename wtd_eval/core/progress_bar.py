"""A progress bar for slow work, shown only to a person and gone when the work is done."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")


def tracked(items: Iterable[T], label: str, total: int) -> Iterable[T]:
    stderr = Console(stderr=True)
    return track(
        items, label, total, console=stderr, transient=True, disable=not stderr.is_terminal
    )
