"""What stops a run through no fault of the model's, and what each is called in the log."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from anyio import get_cancelled_exc_class
from inspect_ai.util import LimitExceededError, sample_limits

from wtd_eval.core.model_output import ContextOverflow, root_cause
from wtd_eval.core.spec import GameFault


class Refusal(NamedTuple):
    reason: str
    advice: str


REFUSALS = {
    401: Refusal("API key refused", "The provider refused the API key: check that it is right."),
    403: Refusal("access denied", "The provider denied access: check what the API key may use."),
    404: Refusal(
        "model not found", "The provider has no such model: check --model and --model-base-url."
    ),
}
"""By HTTP status. These meet every run alike, so there is no use in going on."""

# Inspect knows OpenAI's and Anthropic's overflows, but not those of servers that imitate them.
_OVERFLOW = re.compile(r"maximum context length|context (?:size|window)|maximum model length")


class ProviderError(Exception):
    """A failed request, in one line. Inspect's own message for it begins with the whole request."""


@contextmanager
def noting_faults(note: Callable[[str], None]) -> Iterator[None]:
    """Play a run in this block. If it is stopped, `note` is told why."""
    try:
        yield
    except ContextOverflow:
        note("context overflow")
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
    except Exception as error:
        cause = root_cause(error)
        status, said = getattr(cause, "status_code", None), " ".join(str(cause).split())[:500]
        if status in (400, 413, 422) and _OVERFLOW.search(said):
            note("context overflow")
        elif status in REFUSALS:
            note(REFUSALS[status].reason)
            raise ProviderError(f"{REFUSALS[status].advice} {said}") from None
        else:
            note("error")
            if cause is error:
                raise
            raise ProviderError(f"{type(cause).__name__}: {said}") from None
