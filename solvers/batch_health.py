"""What stops a run through no fault of the model's, and when that should stop its whole batch."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from logging import getLogger

from anyio import get_cancelled_exc_class
from inspect_ai.util import LimitExceededError, sample_limits

from wtd_eval.core.reply import Cut
from wtd_eval.core.spec import GameFault
from wtd_eval.serving.client import Client
from wtd_eval.serving.faults import Cause, ContextOverflow, Fault

logger = getLogger(__name__)

RUNS_IN_A_ROW = 3

CUTS: dict[Cut, Cause] = {
    "max_tokens": Cause(
        "every reply cut off",
        "A reply was cut off by max_tokens, which makes it a bad reply. "
        "Raise --max-tokens, or lower --reasoning-effort.",
    ),
    "content_filter": Cause(
        "every reply filtered",
        "A reply was stopped by the provider's content filter (content_filter), which makes it a "
        "bad reply. Check the filter's settings.",
    ),
}
LIMIT = Cause("limit", "A limit ended the run before its first reply: raise the limit.")


class Health:
    """How the requests of one batch are going. A run is known by its sample's id and its epoch."""

    def __init__(self, client: Client, keep_going: bool = True) -> None:
        self.client, self.keep_going = client, keep_going
        self.answered = False
        """Whether any run has had a usable reply."""
        self._last_faults: dict[Hashable, Fault] = {}
        self._streak: list[Fault] = []

    def usable_reply(self, run: Hashable) -> None:
        self.answered = True
        self._last_faults.pop(run, None)
        self._streak.clear()

    def fault(self, run: Hashable, fault: Fault) -> None:
        """Blame this fault if the run ends without another reply."""
        self._last_faults[run] = fault

    def ended(self, run: Hashable) -> None:
        if fault := self._last_faults.pop(run, None):
            self._streak.append(fault)

    @property
    def hopeless(self) -> Fault | None:
        """The latest fault, if faults have ended enough runs with no usable reply between them."""
        stop = not self.keep_going and len(self._streak) >= RUNS_IN_A_ROW
        return self._streak[-1] if stop else None


HEALTH: ContextVar[Health] = ContextVar("wtd_eval_health")
"""Set when a task starts, and so inherited by each of its samples."""


@contextmanager
def noting_faults(note: Callable[[str], None]) -> Iterator[None]:
    """Play a run in this block. If it is stopped, `note` is told why."""
    try:
        yield
    except ContextOverflow as overflow:
        note(overflow.cause.reason)
        logger.warning(overflow.message)
    except Fault as fault:
        note(fault.cause.reason)
        raise
    except GameFault as fault:
        note(fault.reason)
        raise
    except LimitExceededError as limit:
        note(f"{limit.type} limit")
        raise
    except get_cancelled_exc_class():
        limits = sample_limits()
        clocks = {"time limit": limits.time.remaining, "working limit": limits.working.remaining}
        spent = (name for name, left in clocks.items() if left is not None and left <= 0)
        note(next(spent, "interruption"))
        raise
    except Exception:
        note("error")
        raise
