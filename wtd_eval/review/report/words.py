"""The names and number formats that all the report's outputs share."""

import re
from collections.abc import Callable
from math import floor, log10

from wtd_eval.core.intervals import Interval
from wtd_eval.core.skill_profile import SkillRate
from wtd_eval.review.report.findings import Comparison, Difference, Kind, Standing

NOTHING = "–"
FLAG = "†"

KINDS: dict[Kind, str] = {
    "models": "Model against model",
    "conditions": "The same model, asked in another way",
    "mixed": "Other models, asked in other ways",
    "reference": "Against the reference players",
}


def kinds_shown(comparisons: list[Comparison]) -> set[Kind]:
    """What is shown unasked. Among many pairs, that is only each model against itself."""
    kinds = [each.kind for each in comparisons if each.kind != "reference"]
    return set(kinds) if len(kinds) <= 3 else {"conditions"}


def percent(share: float) -> str:
    return f"{share:.1%}"


def rough_percent(share: float) -> str:
    """Whole percents, except that a little never looks like none, nor nearly all like all."""
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.{1 if 0 < share < 0.01 or 0.99 < share < 1 else 0}%}"


def bounds(interval: Interval | SkillRate, places: int = 1) -> str:
    return f"{interval.lower * 100:.{places}f}–{interval.upper * 100:.{places}f}"


def points(share: float) -> str:
    """A gap in percentage points. One that is not zero never looks like zero."""
    places = 2 if 0 < abs(share) < 0.0005 else 1
    return f"{share * 100:+z.{places}f}".replace("-", "−")


def gap_bounds(test: Difference) -> str:
    return f"{points(test.difference.lower)} to {points(test.difference.upper)}"


def gap(test: Difference) -> str:
    return f"{points(test.difference.value)} ({gap_bounds(test)})"


def p_values(test: Difference) -> str:
    exact, adjusted = ("< 0.001" if p < 0.001 else f"{p:.3f}" for p in (test.p, test.p_adjusted))
    return f"p {exact}, adjusted {adjusted}"


def pairs(comparison: Comparison) -> str:
    text = counted(comparison.pairs, "pair")
    if comparison.seeds < comparison.pairs:
        text += f" on {counted(comparison.seeds, 'seed')}"
    return f"{text}, {comparison.left_out:,} left out unfinished" if comparison.left_out else text


def name(row: Standing) -> str:
    """Away from the leaderboard, a row whose figures may be biased carries its warning along."""
    return row.short_name + " (unranked)" * bool(row.why_unranked) + f" {FLAG}" * bool(row.flags)


def flags(row: Standing) -> list[str]:
    return [f"{counted(count, 'run')} {flag}" for flag, count in row.flags.items()]


def with_code(text: str, prose: Callable[[str], str], code: Callable[[str], str]) -> str:
    """A note in another form. What stands between backticks is code."""
    pieces = enumerate(re.split("`([^`]+)`", text))
    return "".join(code(piece) if place % 2 else prose(piece) for place, piece in pieces)


def rank(row: Standing) -> str:
    if not row.rank:
        return "" if row.reference else "unranked"
    best, worst = row.rank.best, row.rank.worst
    return str(best) if best == worst else f"{best}–{worst}"


def mean(row: Standing, key: str) -> str:
    value = row.means.get(key)
    if value is None:
        return NOTHING
    if key == "cost":
        return f"${value:,.{max(2, 1 - floor(log10(value))) if value > 0 else 2}f}"
    return f"{value:,.0f}" if key.endswith("_tokens") else f"{value:,.{2 if 0 < value < 1 else 1}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
