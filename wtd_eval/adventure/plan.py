"""The task's options, read and checked before any model is called."""

from dataclasses import dataclass

from wtd_eval.adventure.achievements import Achievements, load_achievements
from wtd_eval.adventure.prompts import Template, load_template
from wtd_eval.adventure.record import Setup
from wtd_eval.adventure.storyfile import Story, load_story
from wtd_eval.adventure.tables import Hints, load_hints
from wtd_eval.core.inputs import BadInput

MAX_TURNS = 5000


@dataclass(frozen=True)
class Plan:
    story: Story
    template: Template
    achievements: Achievements
    setup: Setup

    def hints_for(self, turn: int) -> list[str]:
        return [hint.text for hint in self.setup.hints if hint.turn == turn]


def load_plan(
    story: str | None, turns: int, prompt: str, achievements: str | None, hints: Hints | None
) -> Plan:
    if type(turns) is not int or not 1 <= turns <= MAX_TURNS:
        raise BadInput(f"Bad turns: {turns!r} is not a whole number from 1 to {MAX_TURNS:,}.")
    loaded = load_story(None if story is None else _path(story))
    template = load_template(_path(prompt))
    goals = load_achievements(None if achievements is None else _path(achievements), loaded)
    setup = Setup(
        story=loaded.name,
        story_sha256=loaded.sha256,
        prompt=template.name,
        prompt_sha256=template.sha256,
        achievements=list(goals.texts),
        achievements_sha256=goals.sha256,
        turns=turns,
        hints=load_hints(
            hints if hints is None or isinstance(hints, dict) else _path(hints), turns
        ),
    )
    return Plan(loaded, template, goals, setup)


def _path(value: object) -> str:
    """`-T` turns a name with a comma into a list, and one like `905` into a number."""
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
