"""The names and number formats that the table and the page share."""

from wtd_eval.core.intervals import Interval
from wtd_eval.review.report.findings import Comparison, Difference, Kind, Standing

NOTHING = "–"

KINDS: dict[str, dict[Kind, str]] = {
    "labyrinth": {
        "models": "Model against model",
        "conditions": "Reasoning against number only",
        "reference": "Against the reference players",
    },
    "adventure": {"models": "Model against model", "conditions": "Prompt against prompt"},
}

FAILURES = {
    "looping_turns": "looping turns",
    "rejected_commands": "rejected commands",
    "turns_since_progress": "turns since progress",
    "longest_stall": "longest stall",
    "lost_turns": "lost turns",
    "deaths": "deaths",
}


def percent(share: float) -> str:
    return f"{share:.1%}"


def bounds(interval: Interval) -> str:
    return f"{interval.lower * 100:.1f}–{interval.upper * 100:.1f}"


def points(share: float) -> str:
    return f"{share * 100:+z.1f}".replace("-", "−")


def gap(test: Difference) -> str:
    difference = test.difference
    return f"{points(difference.value)} ({points(difference.lower)} to {points(difference.upper)})"


def p_values(test: Difference) -> str:
    exact, adjusted = ("< 0.001" if p < 0.001 else f"{p:.3f}" for p in (test.p, test.p_adjusted))
    return f"p {exact}, adjusted {adjusted}"


def pairs(comparison: Comparison) -> str:
    text = counted(comparison.pairs, "pair")
    if comparison.seeds < comparison.pairs:
        text += f" on {counted(comparison.seeds, 'seed')}"
    return f"{text}, {comparison.left_out:,} left out unfinished" if comparison.left_out else text


def missing(row: Standing) -> str:
    """The unfinished runs, and after a plus sign those never reached."""
    return f"{row.unfinished:,}" + (f" +{row.not_reached:,}" if row.not_reached else "")


def mean(row: Standing, key: str) -> str:
    value = row.means.get(key)
    if value is None:
        return NOTHING
    return f"{value:,.0f}" if key.endswith("_tokens") else f"{value:,.{2 if 0 < value < 1 else 1}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
