"""Runs that are read from Inspect logs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from inspect_ai.event import ModelEvent, SpanBeginEvent, SpanEndEvent
from inspect_ai.log import (
    EvalSample,
    read_eval_log_sample,
    read_eval_log_sample_summaries,
    resolve_sample_attachments,
)
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool

from wtd_eval.core.inputs import BadInput
from wtd_eval.export.rows import Job, Row, Run, Source
from wtd_eval.games import game_named
from wtd_eval.review.logs import Location, Log, find_logs, open_log, reading
from wtd_eval.review.players import agent_of, player_name, settings_of
from wtd_eval.serving.faults import Fault
from wtd_eval.serving.model_output import reply_of

_SAMPLES_PER_JOB = 4
_TRANSCRIPT = {"events", "messages", "attachments", "events_data", "timelines"}

Key = tuple[int | str, int]
"""A sample's id and epoch."""


class _Origin(NamedTuple):
    """What another process needs to know of a log."""

    location: str
    game: str
    player: str
    altered: bool
    """Whether an agent or a system message of the user's stood between the game and the model."""


def from_logs(locations: Sequence[str], warn: Callable[[str], None]) -> Source:
    """Every run in the logs, once each, though a retried eval copies runs into a second log."""
    seen: set[str] = set()
    planned: list[tuple[Log, list[Key]]] = []
    for log in _open_all(locations, warn):
        with reading(log.path):
            summaries = read_eval_log_sample_summaries(log.location, log.format)
        planned.append((log, [(it.id, it.epoch) for it in summaries if it.uuid not in seen]))
        seen.update(it.uuid for it in summaries if it.uuid)
    jobs = chain.from_iterable(_jobs(log, keys) for log, keys in planned)
    return Source(jobs, sum(len(_in_batches(keys)) for _, keys in planned))


def _open_all(locations: Sequence[str], warn: Callable[[str], None]) -> Iterator[Log]:
    """A log that was named must open. One that was only found in a folder may be passed over."""
    named: set[Location] = {*locations, *(Path(each).expanduser() for each in locations)}
    for path in find_logs(locations):
        try:
            log = open_log(path)
            if not log.spec.dialogue:
                raise BadInput(f"{path} is of a game that cannot be exported.")
        except BadInput as error:
            if path in named:
                raise
            warn(f"{error.message} It is left out.")
        else:
            yield log


def _in_batches(keys: list[Key]) -> list[list[Key]]:
    return [keys[at : at + _SAMPLES_PER_JOB] for at in range(0, len(keys), _SAMPLES_PER_JOB)]


def _jobs(log: Log, keys: list[Key]) -> Iterator[Job]:
    header = log.header
    config = header.eval.model_generate_config.merge(header.plan.config)
    origin = _Origin(
        location=log.location,
        game=log.game,
        player=player_name(header.eval.model, settings_of(header)),
        altered=bool(agent_of(header) or config.system_message),
    )
    if log.format == "eval":
        return (partial(_read_runs, origin, batch) for batch in _in_batches(keys))
    # A JSON log can only be read whole, so that is done once, here.
    samples = {(sample.id, sample.epoch): sample for sample in log.samples()}
    return (partial(_runs, origin, [samples[key] for key in batch]) for batch in _in_batches(keys))


def _read_runs(origin: _Origin, keys: list[Key]) -> Iterator[Run]:
    unread = None if origin.altered else _TRANSCRIPT
    with reading(origin.location):
        samples = [
            read_eval_log_sample(origin.location, id, epoch, format="eval", exclude_fields=unread)
            for id, epoch in keys
        ]
    return _runs(origin, samples)


def _runs(origin: _Origin, samples: list[EvalSample]) -> Iterator[Run]:
    game = game_named(origin.game)
    assert game.dialogue
    for sample in samples:
        if not sample.invalidation and (record := game.record_in(sample.store)):
            run = Run(game.dialogue(record), sample.epoch, origin.player)
            yield run._replace(calls=list(_calls(run, sample))) if origin.altered else run


def _calls(run: Run, sample: EvalSample) -> Iterator[Row]:
    """A row for each call that a model answered, as the transcript has it."""
    requests = run.dialogue.requests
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
        yield run.row(messages, reply.reasoning, turn, "call", (turn, reply.text) in usable)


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
