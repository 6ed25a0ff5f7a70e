"""What a model was really sent, as a sample's transcript has it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from inspect_ai.event import ModelEvent, SpanBeginEvent, SpanEndEvent
from inspect_ai.log import EvalSample, resolve_sample_attachments
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool
from inspect_ai.tool import ToolInfo

from wtd_eval.core.exporting import Dialogue
from wtd_eval.export.rows import Exchange
from wtd_eval.serving.faults import Fault
from wtd_eval.serving.model_output import reply_of


def calls_in(sample: EvalSample, dialogue: Dialogue) -> Iterator[Exchange]:
    """Each call that a model answered. It is usable if the game read what it said or submitted."""
    turns, read = [], defaultdict(list)
    for each in dialogue.requests:
        if each.kind in ("decision", "question"):
            turns.append(each.turn)
        if each.usable:
            read[each.turn].append(each.reply.text.strip())
    for played, call in _answered_calls(sample):
        try:
            reply = reply_of(call.output)
        except Fault:
            continue
        # A request's last message names its turn, unless the agent wrote its own in its place.
        named = [(sent.metadata or {}).get("turn") for sent in call.input]
        turn = max(filter(None, named), default=(turns[: played + 1] or [1])[-1])
        said = call.output.message
        # `react` puts a message's prose before the answer that it submits.
        submitted = [str(it) for tool in said.tool_calls or () for it in tool.arguments.values()]
        answers = [reply.text, *submitted, *(f"{reply.text}\n\n{it}" for it in submitted)]
        usable = any(answer.strip() in read[turn] for answer in answers)
        messages = [_as_chat(message) for message in [*call.input, said]]
        yield Exchange(messages, reply.reasoning, turn, "call", usable, _as_schemas(call.tools))


def _answered_calls(sample: EvalSample) -> Iterator[tuple[int, ModelEvent]]:
    """Each with the number of actions that had been played before it."""
    turn_spans, played = set(), 0
    for event in resolve_sample_attachments(sample, "core").events:
        if isinstance(event, SpanBeginEvent) and event.type == "story":
            turn_spans.add(event.id)
        played += isinstance(event, SpanEndEvent) and event.id in turn_spans
        if isinstance(event, ModelEvent) and not event.error and not event.output.empty:
            yield played, event


def _as_schemas(tools: Sequence[ToolInfo]) -> str:
    keys = {"name", "description", "parameters"}
    functions = [tool.model_dump(mode="json", include=keys, exclude_none=True) for tool in tools]
    return json.dumps([{"type": "function", "function": each} for each in functions])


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
