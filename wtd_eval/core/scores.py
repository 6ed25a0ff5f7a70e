"""What a stored score says, though someone may have corrected it with Inspect's `edit_score`."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any

from inspect_ai.scorer import Score, value_to_float

_as_number = value_to_float()


def figures_of(score: Score, keys: Sequence[str] = ()) -> dict[str, float]:
    """The figures that are known. A run that has none is unfinished.

    A correction may give one value in place of the scorer's `keys`. That is the first figure, or
    the name of the one that is 1. The keys need not be given if the score has its history.
    """
    first = score.history[0] if score.history else None
    was_unfinished = first and isinstance(first.metadata, dict) and first.metadata.get("unfinished")
    # Figures that were given to an unfinished run stand, though its metadata was left as it was.
    if (score.metadata or {}).get("unfinished") and not was_unfinished:
        return {}
    if first and isinstance(first.value, Mapping):
        keys = list(first.value)
    value: Any = score.value
    if not isinstance(value, Mapping):
        named = value in keys
        value = {key: key == value for key in keys} if named else dict.fromkeys(keys[:1], value)
    given = {key: each for key, each in value.items() if each is not None}
    numbers = {key: each if type(each) is int else _as_number(each) for key, each in given.items()}
    return {key: number for key, number in numbers.items() if not isnan(number)}


def metadata_of(score: Score) -> dict[str, Any]:
    """A correction's metadata replaces the scorer's, so what it left out comes from the history."""
    versions = [*(edit.metadata for edit in score.history), score.metadata]
    return {key: it for each in versions if isinstance(each, dict) for key, it in each.items()}
