"""Work that is shared out over the machine's cores."""

import os
import signal
from multiprocessing import get_context
from multiprocessing.pool import Pool


def workers(count: int) -> Pool:
    # Not fork, which is unsafe beside a progress bar's thread. Ctrl-C is the parent's to handle.
    return get_context("spawn").Pool(count, signal.signal, (signal.SIGINT, signal.SIG_IGN))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
