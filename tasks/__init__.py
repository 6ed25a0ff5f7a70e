"""The Inspect tasks."""

from wtd_eval.tasks.fiction import adventure
from wtd_eval.tasks.labyrinth import (
    drowsing,
    drowsing_reasoning,
    hunting,
    hunting_reasoning,
    ravening,
    ravening_reasoning,
    stirring,
    stirring_reasoning,
)

__all__ = [
    "adventure",
    "drowsing",
    "drowsing_reasoning",
    "hunting",
    "hunting_reasoning",
    "ravening",
    "ravening_reasoning",
    "stirring",
    "stirring_reasoning",
]
