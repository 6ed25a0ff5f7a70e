"""What a model was really sent, as a sample's transcript has it."""

from collections.abc import Iterator
from typing import Any

from inspect_ai.event import ModelEvent, SpanBeginEvent, SpanEndEvent
from inspect_ai.log import EvalSample, resolve_sample_attachments
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool

from wtd_eval.core.exporting import Dialogue
from wtd_eval.export.rows import Exchange
from wtd_eval.serving.faults import Fault
from wtd_eval.serving.model_output import reply_of


def calls_in(sample: EvalSample, dialogue: Dialogue) -> Iterator[Exchange]:
    """Each call that a model answered."""
    requests = dialogue.requests
    usable = {(each.turn, each.reply.text) for each in requests if each.usable}
    turns = [each.turn for each in requests if each.kind in ("decision", "question")] or [1]
    played = 0
    events = resolve_sample_attachments(sample, "full").events
    stories = {it.id for it in events if isinstance(it, SpanBeginEvent) and it.type == "story"}
    for event in events:
        played += isinstance(event, SpanEndEvent) and event.id in stories
        if not isinstance(event, ModelEvent) or event.error or event.output.empty:
            continue
        try:
            reply = reply_of(event.output)
        except Fault:
            continue
        # A request's last message names its turn, unless the agent wrote its own in its place.
        named = [(sent.metadata or {}).get("turn") for sent in event.input]
        turn = max(filter(None, named), default=turns[min(played, len(turns) - 1)])
        messages = [_as_chat(message) for message in [*event.input, event.output.message]]
        yield Exchange(messages, reply.reasoning, turn, "call", (turn, reply.text) in usable)


def _as_chat(message: ChatMessage) -> dict[str, Any]:
    # Inspect's own `text` would put a newline between the blocks that a prompt cache needs.
    blocks = message.content_list
    glue = "" if message.role == "user" else "\n"
    text = glue.join(block.text for block in blocks if block.type == "text")
    chat: dict[str, Any] = {"role": message.role, "content": text}
    if isinstance(message, ChatMessageAssistant) and message.tool_calls:
        chat["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.function, "arguments": call.arguments},
            }
            for call in message.tool_calls
        ]
    if isinstance(message, ChatMessageTool):
        said = f"Error: {message.error.message}" if message.error else text
        chat |= {"content": said, "tool_call_id": message.tool_call_id}
    return chat
