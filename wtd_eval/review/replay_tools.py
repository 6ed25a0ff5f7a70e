"""What a model was sent in a run that it played by tools. Only the transcript holds that."""

import json
from collections.abc import Sequence

from inspect_ai.event import InfoEvent, ModelEvent
from inspect_ai.log import EvalSample, resolve_sample_attachments
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool

Shown = tuple[str, tuple[str, ...]]
"""A message's role, which may be `tool`, and its text in pieces."""
Request = Sequence[Shown]


def requests_by_tools(sample: EvalSample) -> list[Request] | None:
    """The input of the last call before each action, and then of any call after them all."""
    if sample.metadata.get("played_by") != "tools":
        return None
    requests: list[Request] = []
    latest: list[ChatMessage] = []
    for event in resolve_sample_attachments(sample, "core").events:
        if isinstance(event, ModelEvent):
            latest = event.input
        elif isinstance(event, InfoEvent) and (event.source or "").startswith("Turn "):
            requests.append(list(map(_shown, latest)))
    return [*requests, list(map(_shown, latest))]


def _shown(message: ChatMessage) -> Shown:
    lines = [message.text]
    if isinstance(message, ChatMessageTool) and message.error:
        lines = [f"Error: {message.error.message}"]
    if isinstance(message, ChatMessageAssistant):
        for call in message.tool_calls or []:
            lines.append(f"{call.function}({json.dumps(call.arguments, ensure_ascii=False)})")
    return message.role, ("\n".join(filter(None, lines)),)
