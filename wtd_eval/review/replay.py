"""The replay page: each run as its game describes it, compressed, inside one HTML file."""

import base64
import zlib
from collections.abc import Callable, Hashable, Sequence
from datetime import datetime
from pathlib import PurePath
from typing import Any, TypeVar

from markupsafe import Markup
from pydantic_core import to_json

from wtd_eval.core.messages import Message
from wtd_eval.core.replaying import Playback, ReplaySpec, Step
from wtd_eval.core.reply import without_thinking
from wtd_eval.review.logs import Log, reading
from wtd_eval.review.page import render_page, source
from wtd_eval.review.players import agent_of, player_name, settings_of
from wtd_eval.review.replay_runs import Match, Run

_SHARED_SCRIPTS = ("replay-parts.js", "replay-timeline.js", "replay-run.js", "replay.js")
_LONGEST_LINE = 90
_LONGEST_CAUSE = 300

T = TypeVar("T", bound=Hashable)


class Pool(dict[T, int]):
    """Numbers things as they are first seen, so that the page holds each only once."""

    def __missing__(self, thing: T) -> int:
        return self.setdefault(thing, len(self))


def replay_page(matches: Sequence[Match]) -> str:
    """A page of these runs, or pairs of runs. All must be of one game, which has a replay."""
    logs = [run.log for run in matches[0]]
    spec = logs[0].spec.replay
    assert spec
    has_games = len({run.record.setup.label for run, *_ in matches}) > 1
    names = _names(logs)
    openings = Pool[str]()
    data = {
        "players": [
            {"name": name, "agent": agent_of(log.header)}
            for name, log in zip(names, logs, strict=True)
        ],
        "matches": [
            {
                "game": match[0].record.setup.label if has_games else None,
                "seed": match[0].record.seed,
                "epoch": match[0].epoch,
                "sides": [_side(run, spec, openings) for run in match],
            }
            for match in matches
        ],
        "openings": list(openings),
    }
    return render_page(
        "replay.html",
        title=f"{' and '.join(names)} · What the Dark Tells",
        styles=["replay.css", *spec.styles],
        scripts=[*_SHARED_SCRIPTS, *spec.scripts, "replay-controls.js"],
        data=data,
        legend=spec.legend,
        has_dark=spec.has_dark,
        symbols=Markup(source(spec.symbols)) if spec.symbols else "",
    )


def _names(logs: Sequence[Log]) -> list[str]:
    """Each log's player. Two of the same name also get the first thing that tells them apart."""
    names = [player_name(log.header.eval.model, settings_of(log.header)) for log in logs]
    if len(set(names)) == len(names):
        return names
    traits: list[Callable[[Log], str]] = [
        lambda log: log.setup.variation or "base game",
        lambda log: log.setup.asked.name,
        lambda log: f"{datetime.fromisoformat(log.header.eval.created):%Y-%m-%d %H:%M:%S}",
        lambda log: PurePath(log.location).name,
        lambda log: str(log.path),
    ]
    for trait in traits:
        if len({trait(log) for log in logs}) > 1:
            return [f"{names[0]}, {trait(log)}" for log in logs]
    return names


def _side(run: Run, spec: ReplaySpec, openings: Pool[str]) -> dict[str, Any]:
    """A run, compressed, so that the page stays small and unpacks only the run that it shows."""
    with reading(run.log.path):
        playback = spec.playback(run.record)
    added = _added_by_inspect(run.log)
    texts, messages = Pool[str](), Pool[tuple[str, tuple[int, ...]]]()

    def number(message: Message) -> int:
        return messages[message.role, tuple(texts[part] for part in message.parts)]

    steps = [
        _step(step) | {"request": [*map(number, [*added, *step.request])]}
        for step in playback.steps
    ]
    # A run's first text is usually the rules, which every run of the page shares.
    opening, *others = texts or [""]
    setup = run.record.setup
    whole = {
        "setting": "  ·  ".join(
            filter(None, [setup.label, setup.asked.name, f"seed {run.record.seed}"])
        ),
        "facts": playback.facts,
        "details": playback.details,
        "steps": steps,
        "opening": openings[opening],
        "texts": others,
        "messages": list(messages),
    }
    packed = base64.b64encode(zlib.compress(to_json(whole))).decode()
    return {"ending": _ending(playback, run.cause), "packed": packed}


def _added_by_inspect(log: Log) -> list[Message]:
    """Inspect puts the text of `--system-message` before every request."""
    config = log.header.eval.model_generate_config.merge(log.header.plan.config)
    return [Message("system", (config.system_message,))] if config.system_message else []


def _step(step: Step) -> dict[str, Any]:
    shown = {"turn", "choices", "height", "tone", "marks", "details"}
    fields = {name: value for name, value in vars(step).items() if name in shown}
    return fields | {"last_line": step.reply and _last_line(step.reply.text)}


def _last_line(reply: str) -> str:
    line = (without_thinking(reply).strip() or reply.strip()).rpartition("\n")[2].strip()
    return line if len(line) <= _LONGEST_LINE else f"…{line[-_LONGEST_LINE:]}"


def _ending(playback: Playback, cause: str) -> dict[str, str]:
    if playback.ending:
        return playback.ending._asdict()
    return {
        "outcome": "unfinished",
        "text": f"Unfinished: {playback.unfinished or 'stopped'}",
        "cause": cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:_LONGEST_CAUSE]}…",
    }
