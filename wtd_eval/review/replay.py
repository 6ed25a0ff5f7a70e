"""The replay page. It shows what the logs recorded, and never asks the engine."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wtd_eval.labyrinth.measures.blunders import BLUNDER_NAMES
from wtd_eval.labyrinth.measures.diagnosis import verdicts_on
from wtd_eval.labyrinth.prompt.vocabulary import ENDINGS
from wtd_eval.labyrinth.record import RunRecord
from wtd_eval.review.page import assemble, source
from wtd_eval.review.replay_runs import Reel, Run

SCRIPTS = [f"replay-{part}.js" for part in ("parts", "map", "labyrinth", "adventure", "timeline")]
ADVENTURE_ENDINGS = {
    "victory": ("win", "Won the story"),
    "all_achievements": ("win", "Earned every achievement"),
    "quit": ("retreat", "The story stopped"),
    "out_of_turns": ("retreat", "Ran out of turns"),
}


@dataclass(frozen=True)
class Verdict:
    outcome: str
    """`win`, `retreat`, `loss` or `unfinished`, which gives it its colour."""
    text: str


def replay_page(reels: Sequence[Reel]) -> str:
    """One reel, or two that hold the same seeds and epochs."""
    systems: dict[str, int] = {}
    matches = [
        {
            "seed": seed,
            "epoch": epoch,
            "sides": [_side(reel.runs[seed, epoch], systems) for reel in reels],
        }
        for seed, epoch in reels[0].runs
    ]
    data = {
        "game": reels[0].log.game,
        "players": [reel.player for reel in reels],
        "matches": matches,
        "systems": list(systems),
        "blunders": BLUNDER_NAMES,
    }
    title = f"{' and '.join(reel.player for reel in reels)} · What the Dark Tells"
    styles = ["replay.css", "replay-games.css"]
    return assemble(title, source("replay.html"), styles, [*SCRIPTS, "replay.js"], data)


def _side(run: Run, systems: dict[str, int]) -> dict[str, Any]:
    """A run, compressed, so that the page stays small and opens only the run that it shows."""
    record = run.model_dump(mode="json")
    if isinstance(run, RunRecord):
        record["system"] = systems.setdefault(run.system, len(systems))
        for decision, verdict in zip(record["decisions"], verdicts_on(run), strict=True):
            decision["blunders"] = verdict.blunders
    else:
        for turn, stored in zip(run.turns, record["turns"], strict=True):
            if turn.attempts[0].reminder:
                stored["attempts"][0]["visible"] = turn.attempts[0].reply.visible
    packed = zlib.compress(json.dumps(record, separators=(",", ":")).encode())
    return {"verdict": vars(_verdict(run)), "record": base64.b64encode(packed).decode()}


def _verdict(run: Run) -> Verdict:
    if isinstance(run, RunRecord):
        if ending := run.reach.ending:
            return Verdict(ending.outcome, ENDINGS[ending])
    elif run.ending:
        return Verdict(*ADVENTURE_ENDINGS[run.ending])
    return Verdict("unfinished", f"Unfinished: {run.unfinished or 'stopped'}")
