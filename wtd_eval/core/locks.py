"""Keeps two programs from changing one saved game at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wtd_eval.core.inputs import BadInput

WAIT_SECONDS = 2


@contextmanager
def locked(save: Path) -> Iterator[None]:
    """Hold this save's lock. The system lets it go if the program is killed."""
    lock = FileLock(save.with_name(f".{save.name}.lock"), timeout=WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise BadInput(
            f"The save {save} is in use in another terminal. Stop that one first."
        ) from None
    except OSError as error:
        raise BadInput(f"Cannot write the save {save}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
