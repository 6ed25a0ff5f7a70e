"""What a model was really sent, as a sample's transcript has it."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from inspect_ai.event import ModelEvent, SpanBeginEvent, SpanEndEvent
from inspect_ai.log import EvalSample, resolve_sample_attachments
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool
from inspect_ai.tool import ToolCall, ToolInfo

from wtd_eval.core.exporting import Dialogue
from wtd_eval.core.reply import Reply
from wtd_eval.export.rows import Example
from wtd_eval.serving.faults import Fault
from wtd_eval.serving.model_output import reply_of


def calls_in(sample: EvalSample, dialogue: Dialogue) -> Iterator[Example]:
    """Each call of an agent that answered requests. It is usable if the game read what it said."""
    turns, read = [], defaultdict(list)
    for each in dialogue.requests:
        if each.kind in ("decision", "question"):
            turns.append(each.turn)
        if each.usable:
            read[each.turn].append(each.reply.text)
    for played, call, reply in _answered_calls(resolve_sample_attachments(sample)):
        # A request's last message names its turn, unless the agent wrote its own in its place.
        named = [(sent.metadata or {}).get("turn") for sent in call.input]
        turn = max(filter(None, named), default=(turns[: played + 1] or [1])[-1])
        tools = call.output.message.tool_calls or []
        usable = any(text == reply.text or _passed(text, tools) for text in read[turn])
        yield _exchange(call, reply, turn, usable)


def steps_in(sample: EvalSample, dialogue: Dialogue) -> Iterator[Example]:
    """Each call of a run by tools. It is usable if it used tools, and all of them did their job."""
    waiting = deque((each.turn, each.reply.text) for each in dialogue.requests if each.usable)
    results = (message for message in sample.messages if isinstance(message, ChatMessageTool))
    failed = {result.tool_call_id for result in results if result.error}
    for _, call, reply in _answered_calls(resolve_sample_attachments(sample)):
        if not waiting:
            return
        (turn, choice), acts = waiting[0], _acts(call)
        if played := _passed(choice, acts):
            waiting.popleft()
        used = {tool.id for tool in call.output.message.tool_calls or ()}
        usable = bool(used) and not used & failed and len(acts) == played
        yield _exchange(call, reply, turn, usable)


def conversation_in(sample: EvalSample, dialogue: Dialogue) -> Iterator[Example]:
    """A run by tools as one exchange, if the model ever answered. No compaction shortens it."""
    sample = resolve_sample_attachments(sample)
    if not (calls := [(call, reply) for _, call, reply in _answered_calls(sample)]):
        return
    # Inspect adds `--system-message` to each call, and never to the sample's messages.
    system = [message for message in calls[0][0].input if message.role == "system"]
    rest = [message for message in sample.messages if message.role != "system"]
    tools = {tool.name: tool for call, _ in calls for tool in call.tools}
    choices = [(each.turn, each.usable) for each in dialogue.requests]
    acts = sum(len(_acts(call)) for call, _ in calls)
    yield Example(
        messages=[_as_chat(message) for message in [*system, *rest]],
        reasoning="\n\n".join(reply.reasoning for _, reply in calls if reply.reasoning),
        turn=max((turn for turn, _ in choices), default=1),
        kind="conversation",
        usable=0 < acts == sum(usable for _, usable in choices),
        tools=_as_schemas(tools.values()),
    )


def _answered_calls(sample: EvalSample) -> Iterator[tuple[int, ModelEvent, Reply]]:
    """Each with the number of actions that had been played before it, and with its reply."""
    turn_spans, played = set(), 0
    for event in sample.events:
        if isinstance(event, SpanBeginEvent) and event.type == "story":
            turn_spans.add(event.id)
        played += isinstance(event, SpanEndEvent) and event.id in turn_spans
        if isinstance(event, ModelEvent) and not event.error and not event.output.empty:
            with suppress(Fault):
                yield played, event, reply_of(event.output)


def _acts(call: ModelEvent) -> list[ToolCall]:
    # A bridge puts its server's name before a tool's.
    tools = call.output.message.tool_calls or []
    return [tool for tool in tools if tool.function.rpartition("_")[2] == "act"]


def _passed(text: str, tools: list[ToolCall]) -> bool:
    """Whether an argument gave the text. Words may stand before it, as prose does in `react`."""
    given = (str(argument).split() for tool in tools for argument in tool.arguments.values())
    return any(text.split()[-len(words) :] == words for words in given)


def _exchange(call: ModelEvent, reply: Reply, turn: int, usable: bool) -> Example:
    messages = [_as_chat(message) for message in [*call.input, call.output.message]]
    return Example(messages, reply.reasoning, turn, "call", usable, _as_schemas(call.tools))


def _as_schemas(tools: Iterable[ToolInfo]) -> str:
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
                "function": {"name": call.function, "arguments": _loadable(call.arguments)},
            }
            for call in message.tool_calls
        ]
    if isinstance(message, ChatMessageTool):
        said = f"Error: {message.error.message}" if message.error else text
        chat |= {"content": said, "tool_call_id": message.tool_call_id}
    return chat


def _loadable(arguments: dict[str, Any]) -> Any:
    """A number beyond 64 bits becomes a string, since Arrow would refuse the whole file."""
    text = json.dumps(arguments)
    return json.loads(text, parse_int=lambda it: int(it) if abs(int(it)) < 2**63 else it)
