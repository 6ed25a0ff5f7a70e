"""What can go wrong with a request through no fault of the model's, and the cure for each."""

import re
from typing import NamedTuple

from wtd_eval.core.terminal import printable


class Cause(NamedTuple):
    reason: str
    """What the log and the list of samples call it."""
    cure: str


KEY = Cause("API key refused", "The provider refused the API key: check that it is right.")
CREDIT = Cause("out of credit", "The provider wants payment: add credit, or raise the quota.")
DENIED = Cause("access denied", "The provider denied access: check what the API key may use.")
BLOCKED = Cause("account blocked", "The provider has blocked the account or the key: ask it why.")
NO_MODEL = Cause(
    "model not found", "The provider has no such model: check --model and --model-base-url."
)
SYSTEM_ROLE = Cause(
    "system message refused", "This model takes no system message: add -T system_role=false."
)
REJECTED = Cause(
    "request rejected", "The provider rejected the request: check the model's options."
)
SERVER = Cause(
    "server failure", "The server kept failing: check its status or its log, and try again."
)
OVERFLOW = Cause(
    "context overflow",
    "The request does not fit the model's context window: raise the server's context length, "
    "or lower --max-tokens.",
)
CUT_PROMPT = Cause("prompt cut by the server", "The server had to drop part of the prompt.")
CUT_REPLY = Cause(OVERFLOW.reason, "The reply ran to the end of the context window.")
ERROR = Cause("error", "The request failed.")


class Fault(Exception):
    """A request that gave nothing to play. Its message is one line: the cure, then the details."""

    def __init__(self, cause: Cause, said: str = "") -> None:
        self.cause, self.said = cause, printable(" ".join(said.split())[:500])
        # Inspect shows this attribute, where there is one, in place of the exception's repr.
        self.message = f"{cause.cure} {self.said}".strip()
        super().__init__(self.message)


class ContextOverflow(Fault):
    """The request, or the reply, did not fit the model's context window.

    It ends the run with no error, so that a retry does not pay to reach the same place again.
    """

    def __init__(self, said: str = "", cause: Cause = OVERFLOW) -> None:
        super().__init__(cause, said)


_BY_STATUS = {401: KEY, 402: CREDIT, 403: DENIED, 404: NO_MODEL}
# Providers give a 400 for many causes, which only its words tell apart. The first match holds.
_BY_WORDS = {
    OVERFLOW: r"maximum context length|context (?:size|window)|maximum model length"
    r"|(?:exceeds|greater than|longer than) the (?:model's )?(?:max\w* )?context"
    r"|context length of only",
    CREDIT: r"credit balance|insufficient.(?:credit|balance|funds|quota)|billing|usage limits"
    r"|exceeded your current quota",
    KEY: r"api.key.(?:not valid|invalid|expired)|(?:invalid|incorrect) api.key",
    NO_MODEL: r"model identifier is invalid|not a valid model|invalid model|model not exist",
    SYSTEM_ROLE: r"roles must alternate|only user and assistant roles|not support.{0,20}\bsystem\b"
    r"|\b(?:system|developer)\W{1,3}(?:role|message|prompt|instruction).{0,20}\bnot "
    r"(?:supported|allowed|enabled)",
}


def fault_of(error: Exception) -> Fault | None:
    """The fault that a provider's error stands for, or None if the error is not a provider's."""
    root = root_cause(error)
    if (status := _status_of(root)) is None:
        return None if root is error else Fault(ERROR, f"{type(root).__name__}: {root}")
    # OpenAI's client prints only `error.message`, and servers put their words elsewhere too.
    said = f"HTTP {status}: {getattr(root, 'body', None) or root}"
    worded = (cause for cause, words in _BY_WORDS.items() if re.search(words, said, re.IGNORECASE))
    otherwise = SERVER if status in (408, 429) or status >= 500 else REJECTED
    cause = _BY_STATUS.get(status) or next(worded, otherwise)
    return ContextOverflow(said) if cause is OVERFLOW else Fault(cause, said)


def root_cause(error: BaseException) -> BaseException:
    """The provider's own error, from inside Inspect's wrappers."""
    while error.__cause__ and type(error).__name__ in ("RetryError", "ModelGenerateError"):
        error = error.__cause__
    return error


def _status_of(error: BaseException) -> int | None:
    """The HTTP status, from wherever this client library keeps it."""
    response = getattr(error, "response", None)
    body = response if isinstance(response, dict) else {}
    places = (
        getattr(error, "status_code", None),  # OpenAI, Anthropic and most others
        getattr(error, "code", None),  # Google
        body.get("ResponseMetadata", {}).get("HTTPStatusCode"),  # Bedrock
        body.get("code"),  # OpenRouter, which may put it inside an HTTP 200
    )
    return next((status for status in places if isinstance(status, int) and status >= 400), None)
