"""Plays the reference players' runs on every core, and keeps the results in the user's cache.

Each worker imports this module, so it must not import Inspect.
"""

import json
import os
import platform
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.outputs import write_whole
from wtd_eval.core.parallel import in_parallel
from wtd_eval.core.progress_bar import tracked
from wtd_eval.core.reporting import Facts
from wtd_eval.core.setup import Setup
from wtd_eval.games import game_named

Scores = list[tuple[Facts, Facts]]
"""The metadata and the value that each of the game's measures gives a run."""

_PACKAGE = Path(__file__).parents[2]


class Job(NamedTuple):
    setup: Setup
    player: str
    seed: int
    epoch: int


def scores_of(jobs: Sequence[Job]) -> list[Scores]:
    """The scores of each run, in order. Only those that the cache lacks are played."""
    paths = [_cache_file(job.setup, job.player) for job in jobs]
    kept = {path: _load(path) for path in set(paths)}
    places = [(path, f"{job.seed} {job.epoch}") for path, job in zip(paths, jobs, strict=True)]
    missing = {at: job for at, job in zip(places, jobs, strict=True) if at[1] not in kept[at[0]]}
    try:
        played = tracked(
            in_parallel(_play, missing.values(), chunk=3), "Reference players", len(missing)
        )
        for (path, name), scores in zip(missing, played, strict=True):
            kept[path][name] = json.loads(scores)
    finally:  # What was played before a Ctrl-C is kept too.
        for path in {path for path, _ in missing}:
            with suppress(BadInput):  # A cache that cannot be written costs only time.
                write_whole(path, _sealed(kept[path]), "cache", make_folder=True)
    return [kept[path][name] for path, name in places]


def _play(job: Job) -> str:
    game = game_named(job.setup.game)
    record = game.demonstration(*job)
    said = [measure.judge(record) for measure in game.measures.values()]
    return json.dumps([(each.metadata, each.value) for each in said])


def _load(path: Path) -> dict[str, Scores]:
    """A file that is not just as it was written counts as empty."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = path.read_bytes()
        if stored == _sealed(runs := json.loads(stored)["runs"]):
            return dict(runs)
    return {}


def _sealed(runs: dict[str, Scores]) -> bytes:
    digest = sha256(json.dumps(runs).encode()).hexdigest()
    return json.dumps({"runs": runs, "sha256": digest}).encode()


def _cache_file(setup: Setup, player: str) -> Path:
    key = json.dumps([_code_digest(_PACKAGE), setup.game, setup.model_dump_json(), player])
    folder = os.environ.get("WTD_CACHE_DIR") or user_cache_path("wtd_eval")
    return Path(folder, "references", f"{sha256(key.encode()).hexdigest()}.json")


@cache
def _code_digest(package: Path) -> str:
    """All that can change a run, beside its setup: our code and texts, and what computes them."""
    digest = sha256(f"{sys.version} {version('numpy')} {platform.machine()}".encode())
    for path in sorted(package.rglob("*")):
        if path.suffix in (".py", ".txt", ".toml") and not path.name.startswith("."):
            digest.update(path.read_bytes())
    return digest.hexdigest()
