"""The Inspect tasks."""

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
    "drowsing",
    "drowsing_reasoning",
    "hunting",
    "hunting_reasoning",
    "ravening",
    "ravening_reasoning",
    "stirring",
    "stirring_reasoning",
]
