"""What makes runs comparable (the arena), and what makes them one player's (the entrant)."""

import json
import re
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from inspect_ai.log import EvalLog

from wtd_eval.adventure.setup import Setup
from wtd_eval.review.logs import Log

PERSON = "human/"
CONDITIONS = {"baseline": "number only", "reasoning": "reasoning"}

# These change how a request travels, and not what the model replies.
_DELIVERY = {
    *("max_retries", "timeout", "attempt_timeout", "stream_idle_timeout"),
    *("max_connections", "adaptive_connections", "batch", "cache", "cache_prompt"),
}
# A report gets shared, so whatever might hold a credential is shown only as a digest.
_PRIVATE = re.compile(r"key|secret|passw|credential|auth|header|token(?!s|i)|://", re.IGNORECASE)
_LONGEST_SETTING = 48


@dataclass(frozen=True)
class Arena:
    """Runs are pooled or compared only within one. Hashes decide; names are for people."""

    game: str
    identity: tuple[tuple[str, str | int | None], ...]
    title: str = field(compare=False)
    detail: str = field(compare=False)
    achievements: tuple[str, ...] = ()

    def get(self, key: str) -> Any:
        return dict(self.identity).get(key)


@dataclass(frozen=True)
class Entrant:
    """One model, under one set of settings, in one condition."""

    model: str
    settings: tuple[tuple[str, str], ...] = ()
    condition: str = ""
    """The labyrinth's condition, or the hash of an adventure's prompt."""
    condition_name: str = field(default="", compare=False)
    reference: bool = False
    """Played on the engine for this report, and not read from a log."""

    @property
    def name(self) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in self.settings)
        return f"{self.model} ({settings})" if settings else self.model


def identify(log: Log) -> tuple[Arena, Entrant]:
    spec = log.header.eval
    given = spec.metadata or {}
    # The version's letter marks a new parameter, which changes no run.
    version = str(spec.task_version).partition("-")[0]
    if log.game == "labyrinth":
        arena, condition = _labyrinth(given, version), str(given["condition"])
        name = CONDITIONS.get(condition, condition)
    else:
        setup = Setup.model_validate(given)
        arena, condition, name = _adventure(setup, version), setup.prompt_sha256, setup.prompt
    return arena, Entrant(spec.model, _settings(log.header), condition, name)


def _labyrinth(given: dict[str, Any], version: str) -> Arena:
    difficulty, wording = str(given["difficulty"]), str(given["wording_hash"])
    rules = int(given["rules_version"])
    identity: dict[str, str | int] = {
        "difficulty": difficulty,
        "rules_version": rules,
        "task_version": version,
        "wording_hash": wording,
    }
    detail = f"wording {given['wording_name']} ({wording[:8]}), rules {rules}, task {version}"
    return Arena("labyrinth", tuple(identity.items()), difficulty.title(), detail)


def _adventure(setup: Setup, version: str) -> Arena:
    hints = _digest([hint.model_dump() for hint in setup.hints]) if setup.hints else None
    identity: dict[str, str | int | None] = {
        "story_sha256": setup.story_sha256,
        "achievements_sha256": setup.achievements_sha256,
        "turns": setup.turns,
        "hints_sha256": hints,
        "task_version": version,
    }
    details = [
        f"story {setup.story_sha256[:8]}",
        f"achievements {setup.achievements_sha256[:8]}"
        if setup.achievements_sha256
        else "the game's own score",
        f"turn limit {setup.turns:,}",
        f"hints {hints[:8]}" if hints else "no hints",
        f"task {version}",
    ]
    names = tuple(setup.achievements)
    return Arena("adventure", tuple(identity.items()), setup.story, ", ".join(details), names)


def _settings(header: EvalLog) -> tuple[tuple[str, str], ...]:
    spec = header.eval
    if spec.model.startswith(PERSON):
        return ()
    config = spec.model_generate_config.merge(header.plan.config)
    settings = config.model_dump(mode="json", exclude_none=True, exclude=_DELIVERY)
    settings |= {f"-M {key}": value for key, value in spec.model_args.items()}
    roles = spec.model_dump(mode="json", include={"model_roles"})["model_roles"] or {}
    settings |= {f"role {role}": model for role, model in roles.items()}
    shown = {key: _shown(key, value) for key, value in settings.items()}
    if solver := _solver(header):
        shown["solver"] = solver
    return tuple(sorted(shown.items()))


def _solver(header: EvalLog) -> str | None:
    """The solver's name and a digest of its arguments, unless it is the task's own."""
    steps = header.plan.steps
    if [(step.solver, step.params.get("agent")) for step in steps] == [("wtd_eval/play", None)]:
        return None
    names = []
    for step in steps:
        agent = step.params.get("agent")
        names.append(
            str(agent.get("name", step.solver)) if isinstance(agent, dict) else step.solver
        )
    digest = _digest([(step.solver, step.params) for step in steps])
    return f"{'+'.join(names)} #{digest[:8]}" if steps else None


def _shown(key: str, value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)
    if len(text) > _LONGEST_SETTING or _PRIVATE.search(f"{key} {text}"):
        return f"#{_digest(value)[:8]}"
    return text


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
