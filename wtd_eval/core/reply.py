"""A player's reply, in either game, with its hidden reasoning set apart."""

import re
from typing import Literal

from pydantic import BaseModel

Cut = Literal["max_tokens", "content_filter"]

_THINK_TAG = re.compile(r"<(/?)think(?:ing)?(?:\s[^<>]{0,200})?>", re.IGNORECASE)


class Reply(BaseModel, frozen=True):
    """What came back from one request. Logs store it, so fields are only ever added."""

    text: str
    """The text as it came, any `<think>` tags included."""
    reasoning: str = ""
    """What the provider showed of its reasoning blocks. Never read as an answer."""
    cut: Cut | None = None
    """Why the reply stopped short, if it did."""
    input_tokens: int = 0
    """The whole request, cached or not."""
    output_tokens: int = 0
    """The whole reply, hidden reasoning included."""
    reasoning_tokens: int = 0

    @property
    def visible(self) -> str:
        """What a later request repeats: no hidden reasoning, and never blank, which APIs refuse."""
        return without_thinking(self.text).strip() or "(no reply)"


def without_thinking(text: str) -> str:
    """The text outside `<think>` tags. An unclosed tag leaves nothing."""
    kept: list[str] = []
    start = depth = 0
    for tag in _THINK_TAG.finditer(text):
        if not tag[1]:
            if not depth:
                kept.append(text[start : tag.start()])
            depth += 1
        elif depth:
            depth -= 1
        else:
            # Some chat templates open the tag themselves: all before its close was thought.
            kept.clear()
        start = tag.end()
    return "" if depth else "\n".join(filter(None, [*kept, text[start:]]))
