"""A comparison's result, in one plain sentence."""

from math import ceil

from wtd_eval.core.intervals import LEVEL
from wtd_eval.review.report.contents import Comparison
from wtd_eval.review.report.groups import GroupRuns

GAP = 0.1
"""The difference that an experiment is sized for, where the one that was seen is smaller."""
_MOST_ADVISED = 100_000
"""A gap that would take more runs than this to show is as good as none."""


def sentence(
    group: GroupRuns, comparison: Comparison, subjects: tuple[str, str], tests: int, clusters: int
) -> str:
    """`tests` is the size of the comparison's family, and `clusters` that of its evidence."""
    headlines = {each.key: each for each in group.spec.compared}
    leads: dict[str, list[str]] = {}
    for key, test in comparison.scores.items():
        if test.shown:
            gap = test.difference.value
            lead = f"{headlines[key].verb} (by {_amount(group, key, abs(gap))})"
            leads.setdefault(subjects[gap < 0], []).append(lead)
    clauses = [f"{leader} {' and '.join(verbs)}" for leader, verbs in leads.items()]
    first, test = next(iter(comparison.scores.items()))
    if not test.shown:
        verdict = "No difference shown"
        if leads:
            verdict = f"no difference shown in {headlines[first].noun}"
        elif comparison.too_few_runs:
            verdict = f"Too few {_unit(group, comparison, clusters)} to show any difference"
        if any(each.p <= LEVEL and not each.shown for each in comparison.scores.values()):
            verdict += f", allowing for {tests:,} tests"
        clauses += [verdict, *_advice(group, comparison, clusters)]
    one_seed = comparison.seeds == 1 and not group.cluster
    return "; ".join(clauses) + (" (one seed only)." if one_seed else ".")


def _amount(group: GroupRuns, key: str, gap: float) -> str:
    return f"{gap:.2f} {group.summed[key]}s" if key in group.summed else f"{gap * 100:.1f} points"


def _advice(group: GroupRuns, comparison: Comparison, clusters: int) -> list[str]:
    key, test = next(iter(comparison.scores.items()))
    sized_for = GAP * (len(group.parts) if key in group.summed else 1)
    size = _amount(group, key, sized_for).replace(".0 ", " ")
    small = abs(test.difference.value) < sized_for
    unit = _unit(group, comparison, clusters)

    def amount(runs: int) -> str:
        if unit == "runs":
            return f"about {runs:,} runs each"
        return f"about {ceil(runs * clusters / comparison.pairs):,} {unit}"

    advice = []
    if comparison.runs_to_show and comparison.runs_to_show <= _MOST_ADVISED:
        advice.append(f"{amount(comparison.runs_to_show)} would show the gap that was seen")
    if small and comparison.runs_to_detect > comparison.pairs:
        advice.append(f"{amount(comparison.runs_to_detect)} would detect {size}")
    elif small:
        advice.append(f"these runs were enough to detect {size}")
    return advice


def _unit(group: GroupRuns, comparison: Comparison, clusters: int) -> str:
    """What more evidence must be made of. More epochs of the same few seeds would not do."""
    if group.cluster:
        return group.cluster.plural
    return "runs" if clusters == comparison.pairs or comparison.seeds == 1 else "seeds"
