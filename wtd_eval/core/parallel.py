"""Work that is shared out over the machine's cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult, Pool
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_CHUNKS_PER_PROCESS = 4
"""Fewer would not pay for starting it, and more waiting for it would only fill the memory."""


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None, chunk: int = 1
) -> Generator[Result, None, None]:
    """`map`, on up to `jobs` processes, each of which takes a `chunk` of the items at a time."""
    remaining = iter(items)
    chunks = iter(lambda: list(islice(remaining, chunk)), [])
    first = list(islice(chunks, (jobs or cores()) * _CHUNKS_PER_PROCESS))
    if (processes := len(first) // _CHUNKS_PER_PROCESS) <= 1:
        yield from map(work, chain(*first, remaining))
        return
    with workers(processes) as pool:
        waiting: deque[AsyncResult[list[Result]]] = deque()
        for each in chain(first, chunks):
            waiting.append(pool.map_async(work, each, chunk))
            if len(waiting) > len(first):
                yield from waiting.popleft().get()
        while waiting:
            yield from waiting.popleft().get()


def workers(count: int) -> Pool:
    # Not fork, which is unsafe beside a progress bar's thread. Ctrl-C is the parent's to handle.
    return get_context("spawn").Pool(count, signal.signal, (signal.SIGINT, signal.SIG_IGN))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
