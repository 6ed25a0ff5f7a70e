"""Seed lists, as `-T seeds=` and `--seeds` take them."""

import re
from collections import Counter
from collections.abc import Sequence

from wtd_eval.core.inputs import BadInput

MAX_SEEDS = 1_000_000
# Ids above this would lose digits in the log viewer's JavaScript.
MAX_SEED = 2**53 - 1

Seeds = int | str | Sequence[int | str]

_PART = re.compile(r"([0-9]{1,30})(?:\s*[-–]\s*([0-9]{1,30}))?")


def parse_seeds(seeds: Seeds) -> list[int]:
    """The seeds in `7`, `1-100` or `3,5,8`, in order. Inspect passes the last as a list."""
    items = seeds if isinstance(seeds, list | tuple | range) else [seeds]
    parsed: list[int] = []
    for item in items:
        for part in str(item).split(","):
            first, last = _bounds(part.strip())
            if len(parsed) + last - first >= MAX_SEEDS:
                raise BadInput(f"Bad seeds: the limit is {MAX_SEEDS:,} seeds at a time.")
            parsed += range(first, last + 1)
    if not parsed:
        raise BadInput("Bad seeds: the list is empty.")
    seed, count = Counter(parsed).most_common(1)[0]
    if count > 1:
        raise BadInput(f"Bad seeds: {seed} is listed more than once. To repeat, use --epochs.")
    return parsed


def _bounds(part: str) -> tuple[int, int]:
    match = _PART.fullmatch(part)
    if not match:
        raise BadInput(
            f"Bad seeds: {part[:40]!r} is not a seed or a range. Write 7, 1-100 or 3,5,8."
        )
    first, last = int(match[1]), int(match[2] or match[1])
    if last < first:
        raise BadInput(f"Bad seeds: the range {first}-{last} runs backwards.")
    if last > MAX_SEED:
        raise BadInput(f"Bad seeds: {last} is above the largest seed, {MAX_SEED}.")
    return first, last
